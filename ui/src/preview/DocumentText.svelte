<script lang="ts">
  import Markdown from '../markdown/Markdown.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { firstLines, splitSections } from './sections';

  /** Laying out a whole book would freeze the window, so the rest waits for a click. */
  const FIRST_CHARACTERS = 20_000;

  const { text, isMarkdown = true }: { text: string; isMarkdown?: boolean } = $props();
  let limit = $state(FIRST_CHARACTERS);
  const shown = $derived(firstLines(text, limit));
</script>

<div class="stack">
  {#if isMarkdown}
    {#each splitSections(shown) as section, index (index)}
      {#if section.label}<p class="mark list-heading"><bdi>{section.label}</bdi></p>{/if}
      <Markdown text={section.text} />
    {/each}
  {:else}
    <p class="plain" dir="auto">{shown}</p>
  {/if}
  {#if shown.length < text.length}
    <div class="cluster">
      <Button small data-repeats onclick={() => (limit *= 3)}>Read on</Button>
      <span class="hint">{shown.length.toLocaleString()} of {text.length.toLocaleString()} characters are shown.</span>
    </div>
  {/if}
</div>

<style>
  .stack {
    gap: 10px;
  }

  .mark {
    display: flex;
    align-items: center;
    gap: 10px;
  }

  .mark::after {
    flex: 1;
    border-top: 1px dashed var(--line-strong);
    content: '';
  }

  .plain {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
