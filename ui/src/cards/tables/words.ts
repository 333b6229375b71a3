import type { TableCard } from '../../api/bindings';
import { baseName } from '../../preview/place';
import { count } from '../../shared/text/format';

const MAX_NAME = 80;

/** Rust's notes, after one on the rows that were left out. */
export function tableNotes({ rows, row_count, notes }: TableCard): string[] {
  if (row_count <= rows.length) return notes;
  const kept = `Only the first ${rows.length.toLocaleString()} of ${count(row_count, 'row')} are here.`;
  return [`${kept} Sorting, copying and saving leave out the rest.`, ...notes];
}

/** A name to save under, with no extension. It is never that of the queried file, which Enter would then replace. */
export function suggestedName({ query }: TableCard, noun: 'table' | 'chart', title?: string | null): string {
  const stem = query && baseName(query.name).replace(/\.\w+$/, '');
  const words = (title ?? '').replace(/[\\/:*?"<>|\p{Cc}\s]+/gu, ' ');
  const name = Array.from(words)
    .slice(0, MAX_NAME)
    .join('')
    .replace(/^[. ]+|[. ]+$/g, '');
  if (name && name.toLowerCase() !== stem?.toLowerCase()) return name;
  return stem ? `${stem} ${noun}` : noun;
}
