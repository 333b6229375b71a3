<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { PlacesCard } from '../../api/bindings';
  import ExternalLink from '../../shared/controls/ExternalLink.svelte';
  import { count } from '../../shared/text/format';
  import { MapPin } from '../../shared/icons';
  import CardFrame from '../CardFrame.svelte';

  interface Props {
    card: PlacesCard;
    /** The button that fetches the details again. */
    children: Snippet;
  }

  const { card, children }: Props = $props();
</script>

<CardFrame
  kind="Places"
  icon={MapPin}
  title={card.query}
  subtitle="{count(card.place_links.length, 'place')} near {card.location}"
  source={card.source}
  aside={children}
>
  <div class="stack">
    <p class="hint">
      Google's terms restrict storing the details of places, so only their links were kept. Reload searches again.
    </p>
    <ul class="cluster">
      {#each card.place_links as { url }, index (index)}
        <li><ExternalLink {url}>Place {index + 1}</ExternalLink></li>
      {/each}
    </ul>
  </div>
</CardFrame>

<style>
  .stack {
    gap: 8px;
    padding: 12px 16px;
  }

  ul {
    column-gap: 18px;
    font-size: var(--text-sm);
  }
</style>
