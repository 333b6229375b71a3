<script lang="ts">
  import { onMount } from 'svelte';
  import { highlight, loadHighlighter } from '../../markdown/highlight.svelte';
  import { sanitize } from '../../markdown/sanitize';
  import { revealUnseen, tokenLines } from './source';

  interface Props {
    code: string;
    language?: 'javascript' | 'json';
    label?: string;
    /** The numbers of lines that a finding is about. */
    marked?: (number | null)[];
  }

  const { code, language = 'javascript', label = 'Code', marked = [] }: Props = $props();
  const text = $derived(revealUnseen(code.replaceAll('\r\n', '\n').trimEnd()));
  const html = $derived(highlight(text, language));
  const lines = $derived(tokenLines(html ? sanitize(html) : text));

  onMount(loadHighlighter);
</script>

<!-- Lines wrap, so that none can hide its end beyond the edge. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
<div class="well" role="group" aria-label={label} tabindex="0">
  {#each lines as tokens, index (index)}
    <div class={['line', { marked: marked.includes(index + 1) }]} data-number={index + 1}>
      <code>
        {#each tokens as { text, kind }, position (position)}<span class={kind}>{text}</span>{/each}
      </code>
    </div>
  {/each}
</div>

<style>
  .well {
    flex: none;
    max-height: max(200px, 42vh);
    padding-block: 6px;
    white-space: normal;
  }

  .line {
    display: grid;
    grid-template-columns: 5ch minmax(0, 1fr);
    gap: 12px;
    padding-right: 12px;
  }

  .line::before {
    content: attr(data-number);
    color: var(--muted);
    text-align: end;
  }

  .marked {
    background: var(--warning-soft);
  }

  code {
    font-size: inherit;
    tab-size: 2;
    white-space: pre-wrap;
  }
</style>
