<script lang="ts">
  import type { TableCard } from '../../api/bindings';
  import { baseName } from '../../preview/place';
  import { Table } from '../../shared/icons';
  import { count } from '../../shared/text/format';
  import CardFrame from '../CardFrame.svelte';
  import CardNote from '../CardNote.svelte';
  import TableBands from './TableBands.svelte';
  import { tableNotes } from './words';

  const { card }: { card: TableCard } = $props();
</script>

<CardFrame
  kind="Table"
  icon={Table}
  title={card.query ? baseName(card.query.name) : 'Result'}
  subtitle="{count(card.row_count, 'row')} in the result"
>
  {#each tableNotes(card) as text, index (index)}<CardNote {text} />{/each}
  <TableBands table={card} />
</CardFrame>
