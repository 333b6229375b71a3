<script lang="ts">
  import type { Preview } from '../api/bindings';
  import Button from '../shared/controls/Button.svelte';
  import { count } from '../shared/text/format';
  import { diffLines, type DiffLine } from './diff';
  import KeyHint from './KeyHint.svelte';

  const FIRST_LINES = 500;
  const TAGS = { added: 'ins', removed: 'del', same: 'div', note: 'div' };

  const { preview }: { preview: Preview } = $props();
  let whole = $state(false);
  const lines = $derived(diffLines(preview.diff));
  const shown = $derived(whole ? lines : lines.slice(0, FIRST_LINES));
  const total = (kind: DiffLine['kind']) => lines.filter((line) => line.kind === kind).length;
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
<div class="well" role="group" aria-label="Changes" tabindex="0">
  <div class="heading">
    <span class="subject">{preview.subject}</span>
    <span class="plus">+{total('added')}</span>
    <span class="minus">−{total('removed')}</span>
  </div>
  {#each shown as { kind, text, number }, index (index)}
    <svelte:element this={TAGS[kind]} class={['line', kind]}><span class="number">{number}</span>{text}</svelte:element>
  {/each}
</div>
<KeyHint text={preview.diff} />
{#if shown.length < lines.length}
  <div><Button small onclick={() => (whole = true)}>Show all {count(lines.length, 'line')}</Button></div>
{/if}

<style>
  .well {
    white-space: normal;
  }

  .heading {
    position: sticky;
    top: 0;
    display: flex;
    gap: 8px;
    padding: 5px 12px;
    background: var(--panel);
    box-shadow: 0 1px var(--line);
  }

  .subject {
    flex: 1;
  }

  .line {
    display: grid;
    grid-template-columns: auto 16px 1fr;
    padding-inline: 4px 12px;
    text-decoration: none;
    white-space: pre-wrap;
  }

  .number {
    order: -1;
    min-width: 5ch;
    padding-right: 10px;
    color: var(--muted);
    text-align: end;
    -webkit-user-select: none;
    user-select: none;
  }

  .line::before {
    content: ' ';
  }

  .added {
    background: var(--success-soft);
  }

  .removed {
    background: var(--danger-soft);
  }

  .added::before {
    content: '+';
  }

  .removed::before {
    content: '−';
  }

  .plus,
  .added::before {
    color: var(--success);
  }

  .minus,
  .removed::before {
    color: var(--danger);
  }

  .note {
    color: var(--muted);
  }
</style>
