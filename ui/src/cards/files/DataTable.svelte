<script lang="ts">
  import { count } from '../../shared/text/format';

  const MAX_ROWS = 200;
  const NUMBER = /^[-+−]?\p{Sc}?[\d.,]+%?$/u;

  const { rows }: { rows: string[][] } = $props();
  const [headings = [], ...records] = $derived(rows);
  const shown = $derived(records.slice(0, MAX_ROWS));
  const numeric = $derived(headings.map((_, column) => shown.every((row) => NUMBER.test(row[column]?.trim() || '0'))));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
<div role="group" aria-label="Table" tabindex="0">
  <table>
    <thead>
      <tr>
        {#each headings as heading, column (column)}<th class={{ numeric: numeric[column] }}>{heading}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each shown as row, index (index)}
        <tr>
          {#each row as cell, column (column)}<td class={{ numeric: numeric[column] }}>{cell}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if shown.length < records.length}<p class="card-empty">
    And {count(records.length - shown.length, 'more row')}.
  </p>{/if}

<style>
  div {
    overflow-x: auto;
    outline-offset: -2px;
  }

  table {
    min-width: 100%;
    border-collapse: collapse;
    font-size: var(--text-sm);
  }

  th,
  td {
    padding: 6px 16px;
    text-align: start;
  }

  th {
    background: var(--tint);
    font-weight: 600;
  }

  tbody tr {
    border-top: 1px solid var(--line);
  }

  .numeric {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
</style>
