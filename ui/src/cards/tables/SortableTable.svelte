<script lang="ts">
  import type { Cell } from '../../api/bindings';
  import { ArrowDown, ArrowUp } from '../../shared/icons';
  import { alignedText, cellText, columnDecimals, isNumericColumn, nextSorting, type Sorting } from './cells';

  /** Rows are drawn this many at a time, as the reader nears the end of those before. */
  const BATCH = 60;

  interface Props {
    columns: string[];
    /** In the order of `sorting`. */
    rows: Cell[][];
    sorting: Sorting | null;
  }

  let { columns, rows, sorting = $bindable() }: Props = $props();
  let drawn = $state(BATCH);
  let scroller: HTMLElement;
  const numeric = $derived(columns.map((_, column) => isNumericColumn(rows, column)));
  const decimals = $derived(columns.map((_, column) => columnDecimals(rows, column)));

  function sortBy(column: number) {
    sorting = nextSorting(sorting, column);
    drawn = BATCH;
    scroller.scrollTop = 0;
  }

  function onscroll() {
    const isNearEnd = scroller.scrollTop + 3 * scroller.clientHeight >= scroller.scrollHeight;
    if (isNearEnd && drawn < rows.length) drawn += BATCH;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
<div bind:this={scroller} role="group" aria-label="Rows" tabindex="0" {onscroll}>
  <table aria-rowcount={rows.length + 1}>
    <thead>
      <tr aria-rowindex={1}>
        {#each columns as heading, column (column)}
          {const direction = $derived(sorting?.column === column ? sorting.direction : undefined)}
          {const Arrow = $derived(direction === 'descending' ? ArrowDown : ArrowUp)}
          <th scope="col" class={{ numeric: numeric[column] }} aria-sort={direction}>
            <button type="button" title="Sort by this column" data-repeats onclick={() => sortBy(column)}>
              <bdi>{heading}</bdi><Arrow size={13} />
            </button>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows.slice(0, drawn) as row, index (index)}
        <tr aria-rowindex={index + 2}>
          {#each row as cell, column (column)}
            <td class={{ numeric: numeric[column] || typeof cell === 'number', short: cellText(cell).length <= 24 }}>
              {alignedText(cell, decimals[column] ?? 0)}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    /* Half a row shows at the end, to tell that there are more. */
    max-height: min(340px, 55vh);
    overflow: auto;
    outline-offset: -2px;
  }

  table {
    min-width: 100%;
    border-spacing: 0;
    font-size: var(--text-sm);
  }

  th {
    position: sticky;
    top: 0;
    padding: 0;
    background: linear-gradient(var(--tint), var(--tint)) var(--raised);
    font-weight: 600;
  }

  button {
    display: flex;
    align-items: center;
    gap: 4px;
    width: 100%;
    padding: 6px 16px;
    outline-offset: -2px;
    white-space: nowrap;
  }

  button:hover {
    background: var(--tint);
  }

  .numeric button {
    flex-direction: row-reverse;
  }

  th:not([aria-sort]) button :global(svg) {
    opacity: 0;
  }

  th:not([aria-sort]) button:is(:hover, :focus-visible) :global(svg) {
    opacity: 0.45;
  }

  td {
    padding: 6px 16px;
    border-top: 1px solid var(--line);
    unicode-bidi: plaintext;
    text-align: left;
    vertical-align: top;
    white-space: pre;
  }

  td:not(.short, .numeric) {
    min-width: 220px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  td.numeric {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
