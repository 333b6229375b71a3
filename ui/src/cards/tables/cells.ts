import { tsvFormatRows } from 'd3-dsv';
import type { Cell } from '../../api/bindings';

export interface Sorting {
  column: number;
  direction: 'ascending' | 'descending';
}

/** A number that came as text: from SQL's `printf`, or because it has more digits than JavaScript holds. */
const DECIMAL = /^-?\d+(?:\.\d+)?$/;
const MOST_ALIGNED_DECIMALS = 3;
const FORMULA = /^\s*[=+\-@]/;

const collator = new Intl.Collator(undefined, { numeric: true });

const isBlank = (cell: Cell | undefined): cell is '' | null | undefined => (cell ?? '') === '';
const isNumber = (cell: string | number) => typeof cell === 'number' || DECIMAL.test(cell);

/** Every digit, and no separators: the number may be a year or an account. */
export function cellText(cell: Cell | undefined): string {
  return String(cell ?? '');
}

/** The most decimals in a column, if they are as few as those of money. Otherwise none. */
export function columnDecimals(rows: Cell[][], column: number): number {
  const decimals = (cell: Cell | undefined) =>
    (typeof cell === 'number' && /\.(\d+)$/.exec(String(cell))?.[1]?.length) || 0;
  const most = rows.reduce((most, row) => Math.max(most, decimals(row[column])), 0);
  return most <= MOST_ALIGNED_DECIMALS ? most : 0;
}

/** With zeros added, so that the points of a column line up. No digit is lost. */
export function alignedText(cell: Cell | undefined, decimals: number): string {
  const text = cellText(cell);
  if (typeof cell !== 'number' || decimals === 0 || !DECIMAL.test(text)) return text;
  const [whole = '', fraction = ''] = text.split('.');
  return `${whole}.${fraction.padEnd(decimals, '0')}`;
}

export function isNumericColumn(rows: Cell[][], column: number): boolean {
  const cells = rows.map((row) => row[column] ?? '').filter((cell) => cell !== '');
  return cells.length > 0 && cells.every(isNumber);
}

/** A press on a heading sorts up, then down, and then goes back to the query's own order. */
export function nextSorting(sorting: Sorting | null, column: number): Sorting | null {
  if (sorting?.column !== column) return { column, direction: 'ascending' };
  return sorting.direction === 'ascending' ? { column, direction: 'descending' } : null;
}

/** Numbers go before text. Blanks go last in both directions. */
export function sortRows(rows: Cell[][], sorting: Sorting | null): Cell[][] {
  if (!sorting) return rows;
  const sign = sorting.direction === 'ascending' ? 1 : -1;
  return rows.toSorted(({ [sorting.column]: one }, { [sorting.column]: other }) =>
    isBlank(one) || isBlank(other) ? Number(isBlank(one)) - Number(isBlank(other)) : sign * compare(one, other),
  );
}

function compare(one: string | number, other: string | number): number {
  const byDigits = () => collator.compare(String(one), String(other));
  if (!isNumber(one) || !isNumber(other)) return Number(isNumber(other)) - Number(isNumber(one)) || byDigits();
  return Number(one) - Number(other) || Math.sign(Number(one)) * byDigits();
}

/** For pasting into a spreadsheet, where an apostrophe keeps text from being run as a formula. */
export function toTabSeparated(columns: string[], rows: Cell[][]): string {
  const guard = (cell: Cell) => (typeof cell === 'string' && FORMULA.test(cell) && !isNumber(cell) ? `'${cell}` : cell);
  return tsvFormatRows([columns, ...rows].map((row) => row.map(guard).map(cellText)));
}
