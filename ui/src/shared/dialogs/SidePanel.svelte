<script lang="ts">
  import type { Snippet } from 'svelte';

  const { label, children }: { label: string; children: Snippet } = $props();
</script>

<nav aria-label={label}>{@render children()}</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 7px 8px 8px;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
</style>
