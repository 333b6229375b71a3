<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { ArrowDown } from '../icons';
  import type { View } from './scroller';

  /** Scroll positions are fractional, and a reader this near the end means to be at it. */
  const SLACK_PX = 4;
  /** What stays in view of the page before. */
  const OVERLAP_PX = 48;

  interface Props {
    label: string;
    /** The children stop short of the real end, so there is nothing to follow. */
    endsEarly?: boolean;
    onscrolled?: () => void;
    /** Takes the place of `follow` for the button and the End key. */
    onjump?: () => void;
    children: Snippet;
  }

  const { label, endsEarly = false, onscrolled, onjump = follow, children }: Props = $props();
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

  export function turnPage(direction: 1 | -1) {
    viewport.scrollTop += direction * (viewport.clientHeight - OVERLAP_PX);
    readPosition();
  }

  /** Makes up for content that has moved down by this much, unless the end is being followed. */
  export function keepPlace(shift: number) {
    if (following) follow();
    else if (shift !== 0) viewport.scrollTop += shift;
    lastTop = viewport.scrollTop;
  }

  export function view(): View {
    const { top, bottom, height } = viewport.getBoundingClientRect();
    const { scrollTop, scrollHeight, clientHeight } = viewport;
    const isAtEnd = scrollHeight - scrollTop - clientHeight <= SLACK_PX;
    return { top, bottom, height, edge: isAtEnd ? 'end' : scrollTop <= SLACK_PX ? 'start' : null };
  }

  function onscroll() {
    readPosition();
    onscrolled?.();
  }

  /** The engine would glide there, and stop short if the content changed on the way. */
  function onkeydown(event: KeyboardEvent) {
    const { key, target, shiftKey, altKey, defaultPrevented } = event;
    if ((key !== 'Home' && key !== 'End') || shiftKey || altKey || defaultPrevented || usesKeys(target)) return;
    event.preventDefault();
    // What has the focus may not be drawn at the other end.
    viewport.focus({ preventScroll: true });
    if (key === 'End') {
      onjump();
    } else {
      viewport.scrollTop = 0;
      readPosition();
    }
  }

  /** A field has its own start and end, and so has a box that scrolls. */
  function usesKeys(target: EventTarget | null): boolean {
    if (!(target instanceof HTMLElement) || target === viewport) return false;
    const scrolls = target.scrollHeight > target.clientHeight && getComputedStyle(target).overflowY === 'auto';
    return scrolls || target.isContentEditable || target.matches('input, textarea, select');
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

  /** When a size container's content is replaced, WebKit scrolls up as if the old had left before the new came. */
  function undoSlips(element: HTMLElement) {
    const isSlip = ({ target, removedNodes }: MutationRecord) =>
      removedNodes.length > 0 && target instanceof Element && target.closest('[data-size-container]') !== null;
    const observer = new MutationObserver((changes) => {
      if (!following || !changes.some(isSlip)) return;
      follow();
      stopAtStart();
    });
    observer.observe(element, { childList: true, subtree: true });
    return () => observer.disconnect();
  }
</script>

<div class="frame">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (WebKit scrolls by keyboard only what has focus) -->
  <div
    {@attach holdViewport}
    class="viewport"
    role="log"
    aria-label={label}
    tabindex="0"
    {onscroll}
    {onkeydown}
    onclickcapture={holdForUnfolding}
    {@attach keepUp}
  >
    <div {@attach keepUp} {@attach undoSlips}>{@render children()}</div>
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
    z-index: 2;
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
