<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    tone?: 'neutral' | 'success' | 'warning' | 'danger';
    children: Snippet;
  }

  const { tone = 'neutral', children }: Props = $props();
</script>

<span class={tone}>{@render children()}</span>

<style>
  span {
    flex: none;
    max-width: 200px;
    padding: 1px 7px;
    overflow: hidden;
    border-radius: var(--radius-sm);
    background: var(--tint);
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 500;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .success {
    background: var(--success-soft);
    color: var(--success);
  }

  .warning {
    background: var(--warning-soft);
    color: var(--warning);
  }

  .danger {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
