<script lang="ts">
  import IconButton from './IconButton.svelte';
  import { Check, Copy } from './icons';
  import { attempt } from './toast.svelte';

  const CONFIRMATION_MS = 1500;

  const { text, label }: { text: string; label: string } = $props();
  let copied = $state(false);

  async function copy() {
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), CONFIRMATION_MS);
  }
</script>

<IconButton icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onclick={() => attempt(copy)} />
