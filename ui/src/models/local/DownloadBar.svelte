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
  <p class="title" role="status">{title}</p>
  <span class="hint">{fileSize(done)} of {fileSize(total)}</span>
  <progress value={done} max={total} aria-label="Downloaded"></progress>
  <div class="button">{@render children()}</div>
</div>

<style>
  .download {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
    align-items: baseline;
    gap: 6px 14px;
    font-variant-numeric: tabular-nums;
  }

  .title {
    overflow-wrap: anywhere;
    font-weight: 500;
  }

  .hint {
    white-space: nowrap;
  }

  .button {
    grid-area: 1 / 3 / span 2;
    align-self: center;
  }

  progress {
    grid-column: 1 / 3;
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
