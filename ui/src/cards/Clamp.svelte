<script lang="ts">
  import type { Snippet } from 'svelte';
  import { ChevronDown, ChevronUp } from '../shared/icons';

  const CLAMPED_PX = 200;
  /** Hiding less than this would save no more room than the button takes. */
  const SLACK_PX = 60;

  const { children }: { children: Snippet } = $props();
  let height = $state(0);
  let open = $state(false);
  const long = $derived(height > CLAMPED_PX + SLACK_PX);
  const limit = $derived(long ? CLAMPED_PX : CLAMPED_PX + SLACK_PX);
</script>

<div>
  <!-- It scrolls only when the keyboard has reached something that is hidden. -->
  <div
    class={['window', { faded: long && !open }]}
    style:max-height={open ? null : `${limit}px`}
    onscroll={() => (open = true)}
  >
    <div bind:offsetHeight={height}>{@render children()}</div>
  </div>
  {#if long}
    <button type="button" class="hint" aria-expanded={open} onclick={() => (open = !open)}>
      {#if open}Show less<ChevronUp size={14} />{:else}Show more<ChevronDown size={14} />{/if}
    </button>
  {/if}
</div>

<style>
  .window {
    overflow: hidden;
  }

  .faded {
    mask-image: linear-gradient(black calc(100% - 48px), transparent);
  }

  button {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 4px;
    width: 100%;
    height: 32px;
    outline-offset: -3px;
  }

  button:hover {
    background: var(--tint);
    color: var(--text);
  }
</style>
