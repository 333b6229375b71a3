<script lang="ts">
  import type { Snippet } from 'svelte';
  import { fileSize } from '../../shared/text/format';

  interface Props {
    title: string;
    done: number;
    total: number;
    /** Its button. */
    children: Snippet;
  }

  const { title, done, total, children }: Props = $props();
</script>

<div class="download" role="group" aria-label="Download">
  <div class="state">
    <p class="title" role="status">{title}</p>
    <span class="hint">{fileSize(done)} of {fileSize(total)}</span>
    <progress value={done} max={total} aria-label="Downloaded"></progress>
  </div>
  {@render children()}
</div>

<style>
  .download {
    display: flex;
    align-items: center;
    gap: 14px;
    font-variant-numeric: tabular-nums;
  }

  /* In a grid, WebKit keeps the figure's column at its first width. */
  .state {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 6px 14px;
    min-width: 0;
  }

  .title {
    flex: 1;
    overflow-wrap: anywhere;
    font-weight: 500;
  }

  progress {
    width: 100%;
    height: 5px;
    overflow: hidden;
    border: none;
    border-radius: 3px;
    appearance: none;
  }

  progress::-webkit-progress-bar {
    background: var(--tint-strong);
  }

  progress::-webkit-progress-value {
    background: var(--accent-text);
  }
</style>
