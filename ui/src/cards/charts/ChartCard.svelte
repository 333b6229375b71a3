<script lang="ts">
  import type { ChartCard, ChartKind } from '../../api/bindings';
  import { request } from '../../api/client';
  import Button from '../../shared/controls/Button.svelte';
  import { ChartColumn, ChartLine, ChartPie, Table, type Icon } from '../../shared/icons';
  import { count } from '../../shared/text/format';
  import CardFrame from '../CardFrame.svelte';
  import CardNote from '../CardNote.svelte';
  import SaveBar from '../SaveBar.svelte';
  import QuerySource from '../tables/QuerySource.svelte';
  import TableBands from '../tables/TableBands.svelte';
  import { suggestedName, tableNotes } from '../tables/words';
  import ChartCanvas from './ChartCanvas.svelte';
  import { isEmpty, plotOf } from './plot';

  const KINDS: Record<ChartKind, { noun: string; icon: Icon }> = {
    bar: { noun: 'Bar chart', icon: ChartColumn },
    line: { noun: 'Line chart', icon: ChartLine },
    pie: { noun: 'Pie chart', icon: ChartPie },
  };

  const { card }: { card: ChartCard } = $props();
  const { table, title } = $derived(card);
  const { noun, icon } = $derived(KINDS[card.kind]);
  const plot = $derived(plotOf(card));
  let showsTable = $state(false);

  async function save() {
    const { chartPicture } = await import('./draw');
    return request('save_picture', { name: suggestedName(table, 'chart', title), data: chartPicture(plot) });
  }
</script>

<CardFrame kind="Chart" {icon} title={plot.title} subtitle="{noun} · {count(table.rows.length, 'row')}">
  {#snippet aside()}
    <Button small icon={showsTable ? icon : Table} data-repeats onclick={() => (showsTable = !showsTable)}>
      {showsTable ? 'Show as chart' : 'Show as table'}
    </Button>
  {/snippet}

  {#each tableNotes(table) as text, index (index)}<CardNote {text} />{/each}
  {#if showsTable}
    <TableBands {table} {title} />
  {:else if isEmpty(plot)}
    <p class="card-empty">There are no figures to draw.</p>
    <QuerySource query={table.query} />
  {:else}
    {#if plot.merged > 0}
      <CardNote text="The {plot.merged} smallest values share one slice. The table has each of them." />
    {/if}
    <ChartCanvas {plot} label="{noun}: {plot.title}. Show it as a table to read its figures." />
    <QuerySource query={table.query} />
    <SaveBar label="Save as PNG" {save} />
  {/if}
</CardFrame>
