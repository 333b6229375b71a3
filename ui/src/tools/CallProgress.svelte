<script lang="ts">
  import type { Progress } from '../api/bindings';

  const { progress }: { progress: Progress } = $props();
  const { done, total, message } = $derived(progress);
  const percent = $derived(total && total > 0 ? Math.round(Math.min(Math.max(done / total, 0), 1) * 100) : undefined);
  const amount = $derived(percent === undefined ? done.toLocaleString() : `${percent}%`);
</script>

<div class="progress">
  <div class="track" role="progressbar" aria-label="Progress" aria-valuenow={percent}>
    <div class={['bar', { endless: percent === undefined }]} style:width="{percent ?? 30}%"></div>
  </div>
  <span class="truncate" title={message}>{message ?? amount}</span>
</div>

<style>
  .progress {
    display: flex;
    align-items: center;
    gap: 10px;
    margin: -2px 0 4px 23px;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .track {
    flex: none;
    width: 140px;
    height: 3px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--tint-strong);
  }

  .bar {
    height: 100%;
    background: var(--accent-text);
    transition: width 200ms ease-out;
  }

  .endless {
    animation: sweep 1.2s ease-in-out infinite alternate;
  }

  @keyframes sweep {
    to {
      translate: 233%;
    }
  }
</style>
