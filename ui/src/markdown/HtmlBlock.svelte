<script lang="ts">
  import { mount, unmount } from 'svelte';
  import { openLink } from '../shared/links';
  import CodeBlock from './CodeBlock.svelte';
  import { sanitize } from './sanitize';

  const { html }: { html: string } = $props();

  // An unchanged string ends the update here, which leaves the block's nodes and the selection alone.
  const stableHtml = $derived(html);

  function draw(element: HTMLElement) {
    element.replaceChildren(sanitize(stableHtml));
    element.querySelectorAll('a').forEach(routeThroughRust);
    const codeBlocks = [...element.querySelectorAll('pre > code')].map(replaceWithCodeBlock);
    return () => codeBlocks.forEach((block) => void unmount(block));
  }

  function routeThroughRust(link: HTMLAnchorElement) {
    const url = link.getAttribute('href');
    if (url === null) return;
    link.title = url;
    link.draggable = false;
    link.onauxclick = (event) => event.preventDefault();
    link.onclick = (event) => {
      event.preventDefault();
      openLink(url);
    };
  }

  /** Code inside a list or a quotation gets the same frame as any other. */
  function replaceWithCodeBlock(code: Element) {
    const target = document.createElement('div');
    code.parentElement?.replaceWith(target);
    const language = code.className.replace('language-', '');
    return mount(CodeBlock, { target, props: { code: code.textContent, language } });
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

    a[href] {
      color: var(--accent-text);
      text-underline-offset: 2px;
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
      padding: 6px 28px 6px 0;
      border-bottom: 1px solid var(--line);
      text-align: start;
      vertical-align: top;
    }

    :is(th, td):last-child {
      padding-right: 0;
    }

    th {
      border-color: var(--line-strong);
      font-weight: 600;
    }
  }
</style>
