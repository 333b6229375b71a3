<script lang="ts">
  import Spinner from './Spinner.svelte';

  const { label }: { label: string } = $props();
</script>

<p class="hint" role="status"><Spinner />{label}</p>

<style>
  p {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    padding: 28px 16px;
    /* Most things load at once, and should not flash a spinner first. */
    animation: appear 200ms 200ms both;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
