<!-- Ignores presses for a moment after it appears. One that early was meant for whatever was there before. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte';

  const MOMENT_MS = 500;

  const { children }: { children: Snippet } = $props();
  let isSettling = $state(true);

  onMount(() => {
    const timer = setTimeout(() => (isSettling = false), MOMENT_MS);
    return () => clearTimeout(timer);
  });

  /** Enter and Space arrive as clicks too. Disabling the buttons would take them out of the Tab order. */
  function onclickcapture(event: MouseEvent) {
    if (!isSettling) return;
    event.preventDefault();
    event.stopPropagation();
  }
</script>

<div aria-disabled={isSettling || undefined} {onclickcapture}>{@render children()}</div>

<style>
  div {
    display: contents;
  }

  div[aria-disabled] :global(button) {
    opacity: 0.55;
  }
</style>
