<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { FilePlace } from '../preview/place';
  import { Islands } from './islands';
  import { patch } from './patch';
  import { routeLink } from './route-link';
  import { sanitize } from './sanitize';

  const { html, onfile }: { html: string; onfile?: (place: FilePlace) => void } = $props();

  // An unchanged string ends the update here, which leaves the block's nodes and the selection alone.
  const stableHtml = $derived(html);

  const islands = new Islands();
  onDestroy(() => islands.end());

  function draw(element: HTMLElement) {
    const content = sanitize(stableHtml);
    content.querySelectorAll('a').forEach((link) => routeLink(link, onfile));
    // WebKit scrolls by keyboard only what has focus.
    content.querySelectorAll('table').forEach((table) => (table.tabIndex = 0));
    islands.reserve(content);
    patch(element, content);
    untrack(() => islands.fill(element));
  }
</script>

<div dir="auto" {@attach draw}></div>

<style>
  div :global {
    :is(h1, h2, h3, h4, h5, h6) {
      padding-top: 0.4em;
      font-size: 1em;
      font-weight: 600;
    }

    h1 {
      font-size: 1.35em;
    }

    h2 {
      font-size: 1.18em;
    }

    strong {
      font-weight: 600;
    }

    a:is([href], [role='link']) {
      color: var(--accent-text);
      text-decoration: underline;
      text-underline-offset: 2px;
      cursor: pointer;
    }

    :is(ul, ol) {
      padding-inline-start: 1.6em;
    }

    li + li,
    li > :is(ul, ol) {
      margin-top: 0.25em;
    }

    li > div,
    :is(li, blockquote) > p + * {
      margin-block: 0.5em;
    }

    li.task {
      list-style: none;
    }

    .box {
      display: inline-grid;
      place-content: center;
      width: 1em;
      height: 1em;
      margin-inline: -1.5em 0.5em;
      border: 1.5px solid var(--muted);
      border-radius: 4px;
      vertical-align: middle;
      translate: 0 -1px;
    }

    .box.done {
      border-color: var(--accent);
      background: var(--accent);
    }

    .box.done::after {
      width: 5px;
      height: 9px;
      margin-top: -2px;
      border: solid var(--on-accent);
      border-width: 0 2px 2px 0;
      content: '';
      rotate: 45deg;
    }

    :is(p, th, td) {
      unicode-bidi: plaintext;
    }

    li::marker {
      color: var(--muted);
    }

    blockquote {
      padding-inline-start: 14px;
      border-inline-start: 3px solid var(--line-strong);
      color: var(--muted);
    }

    :not(pre) > code {
      padding: 0.12em 0.35em;
      border-radius: var(--radius-sm);
      background: var(--tint);
      font-size: 0.86em;
      unicode-bidi: plaintext;
    }

    hr {
      margin-block: 0.6em;
      border: 0;
      border-top: 1px solid var(--line);
    }

    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
      font-size: var(--text-md);
      overflow-wrap: normal;
    }

    :is(th, td) {
      padding-block: 6px;
      padding-inline: 0 28px;
      border-bottom: 1px solid var(--line);
      text-align: start;
      vertical-align: top;
    }

    :is(th, td):last-child {
      padding-inline-end: 0;
    }

    th {
      border-color: var(--line-strong);
      font-weight: 600;
    }
  }
</style>
