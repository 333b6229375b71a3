<script lang="ts">
  import type { SearchHit } from '../api/bindings';
  import { moment } from '../shared/text/format';
  import { MessageSquare } from '../shared/icons';

  const { hit }: { hit: SearchHit } = $props();
</script>

{#snippet marked()}
  {#each hit.snippet as piece, index (index)}{#if index % 2}<mark>{piece}</mark>{:else}{piece}{/if}{/each}
{/snippet}

<MessageSquare size={15} />
<div class="hit">
  <span class="title truncate">
    <bdi>
      {#if hit.message === null}{@render marked()}{:else}{hit.title}{/if}
    </bdi>
  </span>
  <span class="when">{hit.role ? `${hit.role === 'user' ? 'You' : 'Errand'} · ` : ''}{moment(hit.at, new Date())}</span>
  {#if hit.message !== null}<span class="snippet" dir="auto">{@render marked()}</span>{/if}
</div>

<style>
  .hit {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
    column-gap: 12px;
    padding-block: 2px;
  }

  .title {
    font-weight: 500;
  }

  .when {
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .snippet {
    grid-column: 1 / -1;
    color: var(--muted);
    overflow-wrap: anywhere;
  }

  mark {
    border-radius: 3px;
    background: var(--accent-soft);
    color: var(--accent-text);
    font-weight: 600;
  }
</style>
