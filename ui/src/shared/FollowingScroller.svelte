<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';
  import { ArrowDown } from './icons';

  /** Scroll positions are fractional, and a reader this near the end means to be at it. */
  const SLACK_PX = 4;

  const { label, children }: { label: string; children: Snippet } = $props();
  let viewport: HTMLElement;
  let following = $state(true);
  let atEnd = $state(true);
  let lastTop = 0;
  let stoppedAt: Element | undefined;

  export function follow() {
    viewport.scrollTop = viewport.scrollHeight;
    lastTop = viewport.scrollTop;
    following = atEnd = true;
  }

  /** Growing content also leaves the end behind, so only a move upwards stops the following. */
  function readPosition() {
    const { scrollTop, scrollHeight, clientHeight } = viewport;
    atEnd = scrollHeight - scrollTop - clientHeight <= SLACK_PX;
    if (atEnd) following = true;
    else if (scrollTop < lastTop) following = false;
    lastTop = scrollTop;
  }

  /** What the reader unfolds should stay under the pointer. */
  function holdForUnfolding({ target }: MouseEvent) {
    if (target instanceof Element && target.closest('[aria-expanded="false"]')) following = false;
  }

  /** What arrives whole and is taller than the view should be met at its start, once. */
  function stopAtStart() {
    const whole = viewport.querySelector('[data-read-from-start]');
    if (!whole || whole === stoppedAt) return;
    const hidden = viewport.getBoundingClientRect().top - whole.getBoundingClientRect().top;
    if (hidden <= 0) return;
    stoppedAt = whole;
    viewport.scrollTop -= hidden;
    readPosition();
  }

  function keepUp(element: HTMLElement) {
    const observer = new ResizeObserver(() => {
      readPosition();
      if (!following) return;
      follow();
      stopAtStart();
    });
    observer.observe(element);
    return () => observer.disconnect();
  }
</script>

<div class="frame">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
  <div
    bind:this={viewport}
    class="viewport"
    role="log"
    aria-label={label}
    tabindex="0"
    onscroll={readPosition}
    onclickcapture={holdForUnfolding}
    {@attach keepUp}
  >
    <div {@attach keepUp}>{@render children()}</div>
  </div>
  {#if !following && !atEnd}
    <div class="jump"><IconButton icon={ArrowDown} label="Jump to the end" onclick={follow} /></div>
  {/if}
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .viewport {
    position: relative;
    height: 100%;
    overflow: hidden auto;
    outline-offset: -2px;
  }

  .jump {
    position: absolute;
    bottom: 10px;
    left: 50%;
    display: flex;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: 50%;
    background: var(--raised);
    box-shadow: var(--shadow-soft);
    translate: -50%;
  }

  .jump:has(:global(:focus-visible)) {
    outline: 2px solid var(--accent-text);
  }
</style>
