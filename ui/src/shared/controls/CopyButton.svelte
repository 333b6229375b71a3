<script lang="ts">
  import Button from './Button.svelte';
  import IconButton from './IconButton.svelte';
  import { Check, Copy } from '../icons';
  import { attempt } from '../feedback/toast.svelte';

  const CONFIRMATION_MS = 1500;

  interface Props {
    text: string;
    label: string;
    /** Shows the label beside the icon. */
    worded?: boolean;
    /** Of the worded button. */
    variant?: 'secondary' | 'quiet';
  }

  const { text, label, worded, variant }: Props = $props();
  let copied = $state(false);
  const icon = $derived(copied ? Check : Copy);
  const words = $derived(copied ? 'Copied' : label);

  async function copy() {
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), CONFIRMATION_MS);
  }
</script>

{#if worded}
  <Button small {variant} {icon} onclick={() => attempt(copy)}>{words}</Button>
{:else}
  <IconButton {icon} label={words} onclick={() => attempt(copy)} />
{/if}
