<!-- The composer is drawn first, so that it can be typed in sooner. -->
<script lang="ts" module>
  let isPainted = $state(false);
</script>

<script lang="ts">
  import { onMount, type Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();

  onMount(() => {
    if (!isPainted) requestAnimationFrame(() => setTimeout(() => (isPainted = true)));
  });
</script>

{#if isPainted}{@render children()}{/if}
