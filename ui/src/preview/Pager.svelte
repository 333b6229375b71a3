<script lang="ts">
  import IconButton from '../shared/controls/IconButton.svelte';
  import { ChevronLeft, ChevronRight } from '../shared/icons';

  interface Props {
    noun: string;
    page: number;
    pages: number;
    onchange: (page: number) => void;
  }

  const { noun, page, pages, onchange }: Props = $props();
  const word = $derived(noun.toLowerCase());
  let field: HTMLInputElement;

  function step(to: number) {
    // The pressed button is about to be disabled, and would take the keyboard's place with it.
    if (to === 1 || to === pages) field.focus();
    onchange(to);
  }

  function jump() {
    const typed = Number.parseInt(field.value, 10);
    const to = Number.isNaN(typed) ? page : Math.min(Math.max(typed, 1), pages);
    field.value = String(to);
    if (to !== page) onchange(to);
  }
</script>

<div class="hint" role="group" aria-label="{noun}s">
  <IconButton
    icon={ChevronLeft}
    label="Previous {word}"
    data-repeats
    disabled={page <= 1}
    onclick={() => step(page - 1)}
  />
  {noun}
  <input
    bind:this={field}
    class="input"
    inputmode="numeric"
    aria-label={noun}
    value={page}
    style:width="calc({String(pages).length}ch + 24px)"
    onchange={jump}
  />
  of {pages}
  <IconButton
    icon={ChevronRight}
    label="Next {word}"
    data-repeats
    disabled={page >= pages}
    onclick={() => step(page + 1)}
  />
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 6px;
    white-space: nowrap;
  }

  .input {
    min-height: 28px;
    padding-block: 0;
    color: var(--text);
    text-align: center;
  }
</style>
