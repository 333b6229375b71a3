<script lang="ts">
  import type { TableQuery } from '../../api/bindings';
  import { openPreview } from '../../preview/open';
  import { count } from '../../shared/text/format';

  const { query }: { query: TableQuery | null } = $props();
</script>

<div class="hint">
  {#if query}
    {const { path, name, sheet, sql, rows_in } = $derived(query)}
    <p>
      From {count(rows_in, 'row')} of
      <button type="button" title="Preview {path}" onclick={() => openPreview({ path, sheet })}>
        <bdi>{name}</bdi>
      </button>{#if sheet !== null}, sheet <bdi>{sheet}</bdi>{/if}
    </p>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
    <pre role="group" aria-label="Query" tabindex="0">{sql.trim()}</pre>
  {:else}
    <p>These figures were given as they are, not counted from a file.</p>
  {/if}
</div>

<style>
  div {
    padding: 8px 16px;
    overflow-wrap: anywhere;
  }

  button {
    border-radius: 2px;
    color: var(--accent-text);
    text-decoration: underline;
    text-underline-offset: 2px;
  }

  pre {
    max-height: 6.75em;
    margin-top: 2px;
    overflow-y: auto;
    font-size: var(--text-xs);
    white-space: pre-wrap;
  }
</style>
