<script lang="ts">
  import { untrack } from 'svelte';
  import FormDialog from '../shared/FormDialog.svelte';
  import type { Options } from './options.svelte';

  const { options, onclose }: { options: Options; onclose: () => void } = $props();
  let text = $state(untrack(() => options.value?.instructions ?? ''));
</script>

<FormDialog
  title="Instructions for this chat"
  description="The model gets these with every message here, besides your instructions for all chats."
  action="Save"
  onsubmit={() => options.change(() => ({ instructions: text.trim() }))}
  {onclose}
>
  <textarea
    class="input"
    rows="7"
    dir="auto"
    aria-label="Instructions"
    placeholder="Answer in Spanish, and keep it short."
    bind:value={text}></textarea>
</FormDialog>

<style>
  textarea {
    resize: none;
  }
</style>
