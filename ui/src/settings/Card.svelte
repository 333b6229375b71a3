<script lang="ts">
  import type { Snippet } from 'svelte';

  const { label, children }: { label?: string; children: Snippet } = $props();
</script>

<section aria-label={label}>{@render children()}</section>

<style>
  section {
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
  }

  section > :global(*) {
    padding: 12px 16px;
  }

  section > :global(* + *) {
    border-top: 1px solid var(--line);
  }
</style>
