<script lang="ts">
  import type { Snippet } from 'svelte';
  import { ChevronRight } from '../icons';

  interface Props {
    summary: Snippet;
    /** Drawn only while open, since it may be large. */
    children: Snippet;
  }

  const { summary, children }: Props = $props();
  let open = $state(false);
</script>

<div>
  <button type="button" aria-expanded={open} onclick={() => (open = !open)}>
    {@render summary()}
    <span class={['chevron', { open }]}><ChevronRight size={14} /></span>
  </button>
  {#if open}<div class="details stack">{@render children()}</div>{/if}
</div>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 8px;
    max-width: calc(100% + 16px);
    height: 30px;
    margin-inline: -8px;
    padding-inline: 8px;
    border-radius: var(--radius);
    color: var(--muted);
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  button:hover {
    background: var(--tint);
  }

  .chevron {
    display: flex;
    transition: rotate var(--quick);
  }

  .open {
    rotate: 90deg;
  }

  .details {
    gap: 10px;
    margin: 2px 0 8px 7px;
    padding: 2px 0 2px 16px;
    border-left: 1px solid var(--line-strong);
    font-size: var(--text-sm);
  }
</style>
