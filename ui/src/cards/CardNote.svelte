<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Info } from '../shared/icons';

  const { text, children }: { text: string; children?: Snippet } = $props();
</script>

<div role="note">
  <Info size={15} />
  <p>{text}</p>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 16px;
    background: var(--warning-soft);
    color: var(--warning);
    font-size: var(--text-sm);
  }

  p {
    flex: 1;
    min-width: 0;
    color: var(--text);
    overflow-wrap: anywhere;
  }
</style>
