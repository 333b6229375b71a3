import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { fireEvent, render, screen } from '@testing-library/svelte';
import { afterEach, expect, test, vi } from 'vitest';
import type { Cell, ChartKind, TableCard as Table } from '../../src/api/bindings';
import { isEmpty, plotOf, shares } from '../../src/cards/charts/plot';
import {
  alignedText,
  columnDecimals,
  isNumericColumn,
  sortRows,
  toTabSeparated,
  type Sorting,
} from '../../src/cards/tables/cells';
import TableCard from '../../src/cards/tables/TableCard.svelte';
import { suggestedName } from '../../src/cards/tables/words';

const query = { path: '/w/money/bank.xlsx', name: 'money/bank.xlsx', sheet: 'May', sql: 'SELECT 1', rows_in: 20_000 };

function table(rows: Cell[][], rest?: Partial<Table>): Table {
  return { columns: ['Item', 'Cost'], rows, row_count: rows.length, query, notes: [], ...rest };
}

const column = (cells: Cell[]) => cells.map((cell) => [cell]);
const sorted = (cells: Cell[], direction: Sorting['direction']) =>
  sortRows(column(cells), { column: 0, direction }).flat();
const plot = (kind: ChartKind, rows: Cell[][]) => plotOf({ kind, title: null, table: table(rows) });
const cells = () => screen.getAllByRole('cell').map(({ textContent }) => textContent);

afterEach(() => {
  clearMocks();
  vi.unstubAllGlobals();
});

test('numbers sort as numbers and before text, and blanks come last both ways', () => {
  const mixed = ['item 10', null, 100, '-3.50', 'Item 9', 9.5, -20];
  expect(sorted(mixed, 'ascending')).toEqual([-20, '-3.50', 9.5, 100, 'Item 9', 'item 10', null]);
  expect(sorted(mixed, 'descending')).toEqual(['item 10', 'Item 9', 100, 9.5, '-3.50', -20, null]);
});

test('integers too long for a number still sort by their last digit', () => {
  const rising = ['-9007199254740993', '-9007199254740992', '9007199254740992', '9007199254740993'];
  expect(sorted(rising.toReversed(), 'ascending')).toEqual(rising);
});

test('a column is numeric if all that it holds is a number', () => {
  const columns = [[1, null, '2.50'], [1, 'n/a'], ['2026-03'], [null]];
  expect(columns.map((each) => isNumericColumn(column(each), 0))).toEqual([true, false, false, false]);
});

test.each([
  ['=1+1', "'=1+1"],
  ['+49 30 1234', "'+49 30 1234"],
  ['-2+3', "'-2+3"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =1', "' =1"],
  ['a\t=1', '"a\t=1"'],
  ['"=1"', '"""=1"""'],
  ['two\nlines', '"two\nlines"'],
  [-2.5, '-2.5'],
  ['-2.50', '-2.50'],
  [0, '0'],
  [null, ''],
])('%j is copied as %j', (cell, copied) => {
  expect(toTabSeparated(['=A', 'B'], [[cell, 1]])).toBe(`'=A\tB\n${copied}\t1`);
});

test("the name to save under is a plain one, and not the source's", () => {
  const names = [null, 'Bank', 'In/out: 2026', '..'].map((title) => suggestedName(table([]), 'table', title));
  expect(names).toEqual(['bank table', 'bank table', 'In out 2026', 'bank table']);
  expect(suggestedName(table([], { query: null }), 'chart')).toBe('chart');
});

test('the card keeps every digit, and copies and saves in the order on show', async () => {
  const [rust, writeText] = [vi.fn(() => '/w/out.csv'), vi.fn()];
  mockIPC(rust);
  vi.stubGlobal('navigator', { clipboard: { writeText } });
  const [rent, tram] = [
    ['<b>Rent</b>', 1234567.891234],
    ['Tram', 7],
  ];
  const { container } = render(TableCard, { card: table([rent, tram], { notes: ['Date is ambiguous.'] }) });
  expect(container.textContent).toMatch(/From 20.000 rows of\s+money\/bank\.xlsx, sheet May\s+SELECT 1/);
  expect(screen.getByRole('note').textContent).toContain('Date is ambiguous.');

  const press = (name: string) => fireEvent.click(screen.getByRole('button', { name }));
  const order = () => screen.getByRole('columnheader', { name: 'Cost' }).getAttribute('aria-sort');
  await press('Cost');
  expect([order(), ...cells()]).toEqual(['ascending', 'Tram', '7', '<b>Rent</b>', '1234567.891234']);
  await press('Copy');
  expect(writeText).toHaveBeenCalledWith('Item\tCost\nTram\t7\n<b>Rent</b>\t1234567.891234');
  await press('Save');
  await screen.findByText('Saved as /w/out.csv');
  const args = { name: 'bank table', columns: ['Item', 'Cost'], rows: [tram, rent] };
  expect(rust).toHaveBeenCalledWith('request', { command: 'save_table', args });
  await press('Cost');
  expect(order()).toBe('descending');
  await press('Cost');
  expect(order()).toBeNull();
});

test('a long result is drawn as it is scrolled, and says what was left out', async () => {
  const rows = Array.from({ length: 1000 }, (_, index) => ['Tram', index]);
  const { container } = render(TableCard, { card: table(rows, { row_count: 4321 }) });
  const drawn = () => container.querySelectorAll('tbody tr').length;
  expect(container.querySelector('[role=note]')?.textContent).toMatch(/first 1.000 of 4.321 rows/);
  expect(drawn()).toBe(60);
  await fireEvent.scroll(screen.getByLabelText('Rows'));
  expect(drawn()).toBe(120);
});

test("a pie's smallest values share a slice, and none is lost", () => {
  const rows = Array.from({ length: 14 }, (_, index) => [`Shop ${index + 1}`, (index + 1) / 10]);
  const { labels, series, merged } = plot('pie', rows);
  expect([labels.length, labels[0], labels.at(-1), merged]).toEqual([12, 'Shop 14', '3 others', 3]);
  expect(series[0]?.values.at(-1)).toBe(0.6);
  expect(shares([1, 3, null])).toEqual(['25%', '75%', '0%']);
});

test('a chart keeps its gaps, names itself, and lays long labels sideways', () => {
  const gap = plot('line', [
    [2025, 1],
    [null, null],
  ]);
  expect(gap).toMatchObject({ title: 'Cost by Item', labels: ['2025', '(blank)'], series: [{ values: [1, null] }] });
  const sixOf = (label: string) => Array.from({ length: 6 }, () => [label, 1]);
  expect(['2026-03-01', 'Eating and drinking'].map((label) => plot('bar', sixOf(label)).isSideways)).toEqual([
    false,
    true,
  ]);
  expect([plot('bar', [['a', 0]]), plot('pie', [['a', 0]]), plot('line', [])].map(isEmpty)).toEqual([
    false,
    true,
    true,
  ]);
});

test('amounts line up at their points, and nothing else is padded', () => {
  const shown = (...cells: (number | string | null)[]) => {
    const decimals = columnDecimals(
      cells.map((cell) => [cell]),
      0,
    );
    return cells.map((cell) => alignedText(cell, decimals));
  };
  expect(shown(20751.1, -19465, 0.25, 1e21, null, '7')).toEqual(['20751.10', '-19465.00', '0.25', '1e+21', '', '7']);
  expect(shown(2026, 2027)).toEqual(['2026', '2027']);
  expect(shown(1 / 3, 2)).toEqual([String(1 / 3), '2']);
});
