<!-- Holds the rows of a chat that are drawn, between two gaps that stand for the others, and draws what is scrolled to. -->
<script lang="ts">
  import { tick, untrack, type Snippet } from 'svelte';
  import Button from '../shared/controls/Button.svelte';
  import type { Scroller } from '../shared/scrolling/scroller';
  import type { Conversation } from './conversation.svelte';
  import { RowLayout, type Bookmark } from './row-layout';
  import { PAGE } from './span';

  /** How near an edge of the rows more are asked for. */
  const NEAR_PX = 600;

  /** A taller view may be near both edges of the most that is drawn, so no page may leave it. */
  const TALL_VIEW_PX = 1900;

  interface Props {
    conversation: Conversation;
    scroller: Scroller | undefined;
    /** Whether a page that leaves would take along something that the reader is using. */
    isInUse: () => boolean;
    /** The reader has scrolled to the very end, which is not drawn. */
    onend: () => void;
    /** An element for each message that is shown. */
    children: Snippet;
  }

  const { conversation, scroller, isInUse, onend, children }: Props = $props();
  let [above, rows, below] = $state<HTMLElement[]>([]);
  const layout = $derived(above && rows && below && new RowLayout(above, rows, below));
  const extent = $derived(`${conversation.firstShown} ${conversation.shown.length} ${conversation.length}`);
  let settling = Promise.resolve();
  let isSettled = true;
  let searches = 0;

  // Messages come and go around the reader, who should see nothing move.
  $effect.pre(() => {
    if (!extent || !isSettled) return;
    const bookmark = untrack(note);
    isSettled = false;
    settling = tick().then(() => settle(bookmark));
  });

  // The reader may have moved on while a page was on its way.
  $effect(() => {
    if (conversation.shown.length === 0) return;
    const frame = requestAnimationFrame(fill);
    return () => cancelAnimationFrame(frame);
  });

  /** Waits until the latest rows are drawn and in their place. */
  export async function settled() {
    await tick();
    await settling;
  }

  /** Until `work` has brought its message into view, the scroll position says nothing of what the reader wants. */
  export async function holdDuring(work: () => Promise<void>) {
    searches++;
    await work().finally(() => searches--);
    fill();
  }

  /** Asks for the messages that belong in view, if they are not drawn. */
  export function fill() {
    if (!scroller || !layout || !isSettled || searches > 0 || conversation.problem) return;
    const { top, bottom, height, edge } = scroller.view();
    const [first, drawn] = [conversation.firstShown, layout.drawn()];
    // A streaming reply comes here at every frame.
    if (edge === 'end' && !conversation.hasLater && drawn.top <= top) return;
    const { position } = layout.bookmark(top, bottom);
    const keepAll = isInUse() || height > TALL_VIEW_PX;
    if (edge === 'end' && conversation.hasLater) {
      onend();
    } else if (position < first - PAGE || position >= first + conversation.shown.length + PAGE) {
      void conversation.jump(position);
    } else if (conversation.hasEarlier && drawn.top > top - NEAR_PX) {
      void conversation.extend('start', keepAll);
    } else if (drawn.bottom < bottom + NEAR_PX) {
      void conversation.extend('end', keepAll);
    }
  }

  function note(): Bookmark | 'start' | undefined {
    const view = scroller?.view();
    return view?.edge === 'start' ? 'start' : view && layout?.bookmark(view.top, view.bottom);
  }

  function settle(bookmark: Bookmark | 'start' | undefined) {
    isSettled = true;
    if (!layout) return;
    layout.fit(conversation.firstShown, conversation.length);
    scroller?.keepPlace(typeof bookmark === 'object' ? layout.topOf(bookmark.position) - bookmark.top : 0);
  }
</script>

<div>
  <div bind:this={above}></div>
  {#if conversation.hasEarlier}
    <div class="more">
      <Button small variant="quiet" onclick={() => conversation.extend('start')}>Show earlier messages</Button>
    </div>
  {/if}
  <div bind:this={rows} class="rows stack">{@render children()}</div>
  {#if conversation.hasLater}
    <div class="more">
      <Button small variant="quiet" onclick={() => conversation.extend('end')}>Show later messages</Button>
    </div>
  {/if}
  <div bind:this={below}></div>
</div>

<style>
  .rows {
    gap: 8px;
  }

  .more {
    padding-block: 8px;
    text-align: center;
  }
</style>
