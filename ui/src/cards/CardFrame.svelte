<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Source } from '../api/bindings';
  import ExternalLink from '../shared/controls/ExternalLink.svelte';
  import type { Icon } from '../shared/icons';
  import CardNote from './CardNote.svelte';

  interface Props {
    /** What kind of card it is, for those who can't see its icon. */
    kind: string;
    icon: Icon;
    title: string;
    subtitle?: string;
    note?: string | null;
    source?: Source | Source[];
    /** Beside the title. */
    aside?: Snippet;
    /** Each child is a band of the card, ruled off from the one above. */
    children?: Snippet;
  }

  const { kind, icon: Glyph, title, subtitle, note, source, aside, children }: Props = $props();
  const sources = $derived([source ?? []].flat());
</script>

<section data-size-container class="card-surface" aria-label="{kind}: {title}">
  <header>
    <span class="icon-tile"><Glyph size={17} /></span>
    <div class="words">
      <h2><bdi>{title}</bdi></h2>
      {#if subtitle}<p class="hint"><bdi>{subtitle}</bdi></p>{/if}
    </div>
    {@render aside?.()}
  </header>
  {#if note}<CardNote text={note} />{/if}
  {@render children?.()}
  {#if sources.length > 0}
    <footer>
      {#each sources as { url, attribution }, index (index)}<ExternalLink {url}>{attribution}</ExternalLink>{/each}
    </footer>
  {/if}
</section>

<style>
  section {
    container-type: inline-size;
  }

  section > :global(* + *) {
    border-top: 1px solid var(--line);
  }

  header {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 11px 16px;
  }

  .words {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  footer {
    --link: var(--muted);
    --link-line: none;
    display: flex;
    flex-wrap: wrap;
    column-gap: 18px;
    padding: 7px 16px;
    font-size: var(--text-xs);
  }
</style>
