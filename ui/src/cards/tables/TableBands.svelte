<!-- The bands of a card that shows a table: its rows, their source, and Copy and Save. -->
<script lang="ts">
  import type { TableCard } from '../../api/bindings';
  import { request } from '../../api/client';
  import CopyButton from '../../shared/controls/CopyButton.svelte';
  import SaveBar from '../SaveBar.svelte';
  import { sortRows, toTabSeparated, type Sorting } from './cells';
  import QuerySource from './QuerySource.svelte';
  import SortableTable from './SortableTable.svelte';
  import { suggestedName } from './words';

  const { table, title }: { table: TableCard; title?: string | null } = $props();
  const { columns } = $derived(table);
  let sorting = $state.raw<Sorting | null>(null);
  const rows = $derived(sortRows(table.rows, sorting));

  const save = () => request('save_table', { name: suggestedName(table, 'table', title), columns, rows });
</script>

{#if rows.length === 0}
  <p class="card-empty">The result has no rows.</p>
{:else}
  <SortableTable {columns} {rows} bind:sorting />
{/if}
<QuerySource query={table.query} />
{#if rows.length > 0}
  <SaveBar label="Save" {save}>
    <CopyButton worded variant="quiet" label="Copy" text={toTabSeparated(columns, rows)} />
  </SaveBar>
{/if}
