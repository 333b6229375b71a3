<script lang="ts">
  import ProblemNotice from './ProblemNotice.svelte';
  import { toast } from './toast.svelte';
</script>

{#if toast.failed?.problem}
  <div class="toast">
    <ProblemNotice
      problem={toast.failed.problem}
      onretry={toast.failed.retry}
      ondismiss={() => (toast.failed = null)}
    />
  </div>
{/if}

<style>
  .toast {
    position: fixed;
    top: 12px;
    right: 12px;
    z-index: 40;
    width: min(420px, 100vw - 24px);
    border-radius: var(--radius-lg);
    box-shadow: var(--shadow-popup);
  }
</style>
