<script lang="ts">
  import Button from '../shared/controls/Button.svelte';
  import { RotateCw } from '../shared/icons';
  import Notice from '../shared/feedback/Notice.svelte';
  import type { Keys } from './keys.svelte';

  const { keys }: { keys: Keys } = $props();
</script>

{#if keys.keychainProblem}
  {const { message, fix } = $derived(keys.keychainProblem)}
  <Notice tone="warning" title={message} detail="{fix} Errand can also hold a key in memory until you quit.">
    {#snippet actions()}
      <Button small icon={RotateCw} busy={keys.list.loading} onclick={keys.retry}>Retry</Button>
    {/snippet}
  </Notice>
{/if}
