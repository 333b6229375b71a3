<script lang="ts">
  import type { SourcesCard } from '../../api/bindings';
  import ExternalLink from '../../shared/controls/ExternalLink.svelte';
  import { count } from '../../shared/text/format';
  import { Search } from '../../shared/icons';
  import { siteName } from '../../shared/text/links';
  import CardFrame from '../CardFrame.svelte';

  const { card }: { card: SourcesCard } = $props();
</script>

<CardFrame
  kind="Sources"
  icon={Search}
  title={card.query}
  subtitle={count(card.results.length, 'source')}
  note={card.note}
  source={card.source}
>
  {#if card.results.length === 0}
    <p class="card-empty">Nothing was found. Try fewer or other words.</p>
  {:else}
    <ol>
      {#each card.results as { position, title, link, snippet } (position)}
        <li>
          <span class="position">{position}</span>
          <div>
            <p class="heading">
              <ExternalLink url={link}><bdi>{title || link}</bdi></ExternalLink>
              <span class="site">{siteName(link)}</span>
            </p>
            {#if snippet}<p class="clamp-lines hint" dir="auto">{snippet}</p>{/if}
          </div>
        </li>
      {/each}
    </ol>
  {/if}
</CardFrame>

<style>
  ol {
    padding: 6px 16px;
  }

  li {
    display: grid;
    grid-template-columns: 34px minmax(0, 1fr);
    gap: 12px;
    padding-block: 7px;
    overflow-wrap: anywhere;
  }

  .position {
    justify-self: center;
    width: 22px;
    height: 22px;
    border-radius: 50%;
    background: var(--tint);
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 600;
    line-height: 22px;
    text-align: center;
  }

  .heading {
    --link-line: none;
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    column-gap: 10px;
    font-weight: 500;
  }

  .site {
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 400;
  }
</style>
