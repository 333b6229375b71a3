<script lang="ts">
  import type { FileMatch, MatchesCard } from '../../api/bindings';
  import { openPreview } from '../../preview/open';
  import { pageNoun } from '../../preview/place';
  import { count } from '../../shared/text/format';
  import { FileSearch } from '../../shared/icons';
  import CardFrame from '../CardFrame.svelte';
  import CardNote from '../CardNote.svelte';
  import Clamp from '../Clamp.svelte';
  import { skippedNote } from './notes';
  import { queryPattern } from './query-pattern';

  const { card }: { card: MatchesCard } = $props();
  const more = $derived(card.next_offset ? 'There are more results than these.' : '');
  // A card that an earlier version stored doesn't say what was left out.
  const note = $derived(
    `${more} ${skippedNote(card.skipped)}`.trim() ||
      (card.truncated ? 'Not everything could be searched, so there may be more.' : null),
  );

  const query = $derived(queryPattern(card.query));

  function placeOf({ name, page, sheet }: FileMatch): string | undefined {
    return page ? `${pageNoun(name)} ${page}` : sheet && `Sheet ${sheet}`;
  }
</script>

{#snippet marked(text: string)}
  {#each text.split(query) as piece, index (index)}{#if index % 2 === 1}<mark>{piece}</mark>{:else}{piece}{/if}{/each}
{/snippet}

{#snippet hit(match: FileMatch)}
  {const place = $derived(placeOf(match))}
  {#if place}
    <span class="place">{place}</span> <span dir="auto">{@render marked(match.text)}</span>
  {:else if match.line === null}
    <span class="hint">Its name matches.</span>
  {:else}
    <code class="line">{match.line}</code> <code>{@render marked(match.text)}</code>
  {/if}
{/snippet}

<CardFrame
  kind="File search"
  icon={FileSearch}
  title="“{card.query}”"
  subtitle="{count(card.matches.length, 'result')} in {card.name}"
  {note}
>
  {#if card.is_partial}<CardNote text="No file has all of these words, so these results have only some." />{/if}
  {#if card.matches.length === 0}
    <p class="card-empty">
      {card.truncated ? 'Nothing that was searched has these words.' : "No file's name or text has these words."}
    </p>
  {:else}
    <Clamp>
      <dl>
        {#each card.matches as match, index (index)}
          {const { name, path, page, sheet } = $derived(match)}
          {#if name !== card.matches[index - 1]?.name}<dt>{@render marked(name)}</dt>{/if}
          <dd>
            {#if path}
              <button
                type="button"
                class="hit"
                title="Preview {name}"
                onclick={() => openPreview({ path, page, sheet })}
              >
                <span class="visually-hidden">{name},</span>
                {@render hit(match)}
              </button>
            {:else}
              <div class="hit">{@render hit(match)}</div>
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

  .hit {
    position: relative;
    display: flex;
    align-items: baseline;
    gap: 12px;
    width: calc(100% + 16px);
    margin-inline: -8px;
    padding: 2px 8px;
    border-radius: var(--radius-sm);
    outline-offset: -2px;
  }

  button:hover {
    background: var(--tint);
  }

  .place {
    flex: none;
    max-width: 30%;
    color: var(--accent-text);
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
