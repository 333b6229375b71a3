<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';
  import { ArrowDown } from './icons';

  /** Scroll positions are fractional, and a reader this near the end means to be at it. */
  const SLACK_PX = 4;

  /** How near an edge more is asked for. */
  const NEAR_PX = 600;

  interface Props {
    label: string;
    /** The children stop short of the real end, so there is nothing to follow. */
    endsEarly?: boolean;
    onnear?: (edge: 'start' | 'end') => void;
    /** Takes the place of `follow` for the button. */
    onjump?: () => void;
    children: Snippet;
  }

  const { label, endsEarly = false, onnear, onjump = follow, children }: Props = $props();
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

  export function stopFollowing() {
    following = false;
  }

  /** Puts its start in the upper part of the view, unless it is in plain view already. */
  export function bringIntoView(target: Element | Range) {
    const [view, { top, bottom }] = [viewport.getBoundingClientRect(), target.getBoundingClientRect()];
    if (top < view.top || bottom > view.bottom) viewport.scrollTop += top - view.top - view.height / 3;
    following = false;
    readPosition();
  }

  /** Notes where the first such element in view is, and returns the function that puts it there again. */
  export function holdPlace(selector: string): () => void {
    const edge = viewport.getBoundingClientRect().top;
    const anchor = [...viewport.querySelectorAll(selector)].find((each) => each.getBoundingClientRect().bottom > edge);
    const before = anchor?.getBoundingClientRect().top ?? 0;
    return () => {
      if (following) {
        follow();
      } else if (anchor?.isConnected) {
        viewport.scrollTop += anchor.getBoundingClientRect().top - before;
        lastTop = viewport.scrollTop;
      }
    };
  }

  function onscroll() {
    readPosition();
    const { scrollTop, scrollHeight, clientHeight } = viewport;
    if (following) return;
    if (scrollTop < NEAR_PX) onnear?.('start');
    if (scrollHeight - scrollTop - clientHeight < NEAR_PX) onnear?.('end');
  }

  /** Growing content also leaves the end behind, so only a move upwards stops the following. */
  function readPosition() {
    const { scrollTop, scrollHeight, clientHeight } = viewport;
    atEnd = !endsEarly && scrollHeight - scrollTop - clientHeight <= SLACK_PX;
    if (atEnd) following = true;
    else if (endsEarly || scrollTop < lastTop) following = false;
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

  /** `bind:this` would let go of it, and a scroll event can still come after it has left the page. */
  function holdViewport(element: HTMLElement) {
    viewport = element;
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
    {@attach holdViewport}
    class="viewport"
    role="log"
    aria-label={label}
    tabindex="0"
    {onscroll}
    onclickcapture={holdForUnfolding}
    {@attach keepUp}
  >
    <div {@attach keepUp}>{@render children()}</div>
  </div>
  {#if !following && !atEnd}
    <div class="jump"><IconButton icon={ArrowDown} label="Jump to the end" onclick={onjump} /></div>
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
