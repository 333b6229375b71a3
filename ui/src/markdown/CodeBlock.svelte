<script lang="ts">
  import CopyButton from '../shared/controls/CopyButton.svelte';
  import { highlight, loadHighlighter } from './highlight.svelte';
  import { patch } from './patch';
  import { sanitize } from './sanitize';

  const { code, language }: { code: string; language: string } = $props();
  const text = $derived(code.replace(/\n$/, ''));
  const html = $derived(highlight(text, language));

  $effect(() => {
    if (language) loadHighlighter();
  });

  function draw(element: HTMLElement) {
    patch(element, html ? sanitize(html) : text);
  }
</script>

<figure dir="ltr">
  <figcaption>
    <span class="truncate">{language || 'text'}</span>
    <CopyButton {text} label="Copy code" />
  </figcaption>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
  <pre role="group" aria-label="Code" tabindex="0"><code {@attach draw}></code></pre>
</figure>

<style>
  figure {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--panel);
  }

  figcaption {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 4px 6px 0 14px;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  pre {
    padding: 2px 14px 12px;
    overflow-x: auto;
    outline-offset: -2px;
    font-size: var(--text-sm);
    line-height: 1.6;
    tab-size: 4;
  }
</style>
