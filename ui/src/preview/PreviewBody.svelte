<script lang="ts">
  import type { SourcePreview } from '../api/bindings';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { FileText } from '../shared/icons';
  import Paper from './Paper.svelte';
  import { pageNoun } from './place';

  const { preview, showsText }: { preview: SourcePreview; showsText: boolean } = $props();
  const { name, page, picture, text } = $derived(preview);
  const hasText = $derived(text.trim() !== '');
  let isBroken = $state(false);
</script>

{#if picture !== null && !isBroken && !(showsText && hasText)}
  <img
    class={page === null ? 'photo' : 'page'}
    src={picture}
    alt={page === null ? name : `${pageNoun(preview.path)} ${page} of ${name}`}
    draggable="false"
    onerror={() => (isBroken = true)}
  />
{:else if hasText}
  <Paper {text} isMarkdown={preview.is_markdown} />
{:else}
  <EmptyState
    icon={FileText}
    title={isBroken ? "The picture can't be shown" : 'Nothing to show here'}
    detail="Its own program may show more."
  />
{/if}

<style>
  img {
    display: block;
    margin-inline: auto;
    border-radius: 3px;
    box-shadow:
      0 0 0 1px var(--line),
      var(--shadow-soft);
  }

  .page {
    width: min(100%, var(--column));
    /* A page is white paper in the dark too. */
    background: white;
  }

  .photo {
    max-width: 100%;
    max-height: 100%;
  }
</style>
