<script lang="ts">
  import type { MatchesCard } from '../../api/bindings';
  import { count } from '../../shared/text/format';
  import { FileSearch } from '../../shared/icons';
  import CardFrame from '../CardFrame.svelte';
  import Clamp from '../Clamp.svelte';
  import { skippedNote } from './notes';

  const { card }: { card: MatchesCard } = $props();
  const more = $derived(card.next_offset ? 'There are more results than these.' : '');
  // A card that an earlier version stored doesn't say what was left out.
  const note = $derived(
    `${more} ${skippedNote(card.skipped)}`.trim() ||
      (card.truncated ? 'Not everything could be searched, so there may be more.' : null),
  );

  /** Splitting by it leaves the query's occurrences at the odd places. */
  const query = $derived(new RegExp(`(${card.query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i'));
</script>

{#snippet marked(text: string)}
  {#each text.split(query) as piece, index (index)}{#if index % 2 === 1}<mark>{piece}</mark>{:else}{piece}{/if}{/each}
{/snippet}

<CardFrame
  kind="File search"
  icon={FileSearch}
  title="“{card.query}”"
  subtitle="{count(card.matches.length, 'result')} in {card.name}"
  {note}
>
  {#if card.matches.length === 0}
    <p class="card-empty">
      {card.truncated ? 'Nothing that was searched has these words.' : "No file's name or text has these words."}
    </p>
  {:else}
    <Clamp>
      <dl>
        {#each card.matches as { name, line, text }, index (index)}
          {#if name !== card.matches[index - 1]?.name}<dt>{@render marked(name)}</dt>{/if}
          <dd>
            {#if line === null}
              <span class="hint">Its name matches.</span>
            {:else}
              <code class="line">{line}</code><code>{@render marked(text)}</code>
            {/if}
          </dd>
        {/each}
      </dl>
    </Clamp>
  {/if}
</CardFrame>

<style>
  dl {
    padding: 2px 16px 12px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  dt {
    margin-block: 10px 2px;
    font-weight: 500;
  }

  dd {
    display: flex;
    gap: 12px;
    line-height: 1.8;
  }

  .line {
    flex: none;
    min-width: 3ch;
    color: var(--muted);
    text-align: end;
  }

  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--accent-text) 20%, transparent);
    color: inherit;
  }
</style>
