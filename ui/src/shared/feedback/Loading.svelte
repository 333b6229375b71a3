<script lang="ts">
  import { onMount } from 'svelte';
  import Spinner from './Spinner.svelte';

  /** Most things load at once, and should neither flash a spinner first nor pay for one. */
  const QUIET_MS = 200;

  const { label }: { label: string } = $props();
  let isLate = $state(false);

  onMount(() => {
    const timer = setTimeout(() => (isLate = true), QUIET_MS);
    return () => clearTimeout(timer);
  });
</script>

<p class="hint" role="status">
  {#if isLate}<Spinner />{label}{/if}
</p>

<style>
  p {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    min-height: 76px;
    padding: 28px 16px;
  }
</style>
