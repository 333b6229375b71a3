import type { Cell, ChartCard, ChartKind } from '../../api/bindings';
import { cellText } from '../tables/cells';

export interface Series {
  name: string;
  values: (number | null)[];
}

/** What a chart draws, apart from the library that draws it. */
export interface Plot {
  kind: ChartKind;
  title: string;
  /** The heading of the labels' column. */
  axis: string;
  labels: string[];
  series: Series[];
  /** Bars lie on their sides when their labels would not fit under them. */
  isSideways: boolean;
  /** How many of a pie's smallest values share its last slice. */
  merged: number;
}

/** Neither the legend nor the eye can tell more apart. */
const MAX_SLICES = 12;
const MAX_SIDEWAYS_BARS = 40;
/** About as many characters as fit side by side under the narrowest chart. */
const LABEL_ROOM = 60;
/** A label of this length, such as a date, still reads well at a slant. */
const SHORT_LABEL = 10;

const valueOf = (cell: Cell | undefined) => (typeof cell === 'number' ? cell : null);
const sum = (values: (number | null)[]) => values.reduce<number>((total, value) => total + (value ?? 0), 0);

export function plotOf({ kind, title, table: { columns, rows } }: ChartCard): Plot {
  const [axis = '', ...names] = columns;
  const labels = rows.map(([label]) => cellText(label) || '(blank)');
  const series = names.map((name, index) => ({ name, values: rows.map((row) => valueOf(row[index + 1])) }));
  const longest = Math.max(0, ...labels.map(({ length }) => length));
  const isCrowded = longest > SHORT_LABEL && longest * labels.length > LABEL_ROOM;
  const isSideways = kind === 'bar' && isCrowded && labels.length <= MAX_SIDEWAYS_BARS;
  const plot = { kind, title: title || `${names.join(', ')} by ${axis}`, axis, labels, series, isSideways, merged: 0 };
  return kind === 'pie' && labels.length > MAX_SLICES ? mergeSmallSlices(plot) : plot;
}

function mergeSmallSlices(plot: Plot): Plot {
  const [{ name, values } = { name: '', values: [] }] = plot.series;
  const slices = plot.labels.map((label, index) => ({ label, value: values[index] ?? 0 }));
  const large = slices.sort((one, other) => other.value - one.value).splice(0, MAX_SLICES - 1);
  // Fifteen digits drop the noise that adding binary fractions leaves.
  const rest = Number(sum(slices.map(({ value }) => value)).toPrecision(15));
  return {
    ...plot,
    labels: [...large.map(({ label }) => label), `${slices.length} others`],
    series: [{ name, values: [...large.map(({ value }) => value), rest] }],
    merged: slices.length,
  };
}

/** Zeros make a bar or a line, but no slice. */
export function isEmpty({ kind, series }: Plot): boolean {
  return series.every(({ values }) => values.every((value) => value === null || (kind === 'pie' && value === 0)));
}

/** Each value's part of the whole, such as "12.5%". */
export function shares(values: (number | null)[]): string[] {
  const total = sum(values);
  const percent = new Intl.NumberFormat(undefined, { style: 'percent', maximumFractionDigits: 1 });
  return values.map((value) => percent.format((value ?? 0) / total));
}

/** In pixels. Sideways bars need a line for each label. */
export function heightOf({ isSideways, labels, series }: Plot): number {
  const perLabel = Math.max(24, 8 * series.length);
  return Math.max(300, isSideways ? 80 + labels.length * perLabel : 0);
}
