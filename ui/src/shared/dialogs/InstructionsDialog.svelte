<script lang="ts">
  import { untrack } from 'svelte';
  import FormDialog from './FormDialog.svelte';

  interface Props {
    title: string;
    description: string;
    placeholder: string;
    saved: string;
    onsave: (instructions: string) => Promise<unknown>;
    onclose: () => void;
  }

  const { title, description, placeholder, saved, onsave, onclose }: Props = $props();
  let text = $state(untrack(() => saved));
</script>

<FormDialog {title} {description} action="Save" onsubmit={() => onsave(text.trim())} {onclose}>
  <textarea class="input" rows="7" dir="auto" aria-label="Instructions" {placeholder} bind:value={text}></textarea>
</FormDialog>

<style>
  textarea {
    resize: none;
  }
</style>
