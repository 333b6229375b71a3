import type { ChartConfiguration, ChartOptions, PointStyle } from 'chart.js';
import type { ChartKind } from '../../api/bindings';
import type { Look } from './look';
import { shares, type Plot } from './plot';

export type Configuration = ChartConfiguration<ChartKind, (number | null)[], string>;

/** So that lines differ in more than colour. */
const POINTS: PointStyle[] = ['circle', 'rect', 'triangle', 'rectRot'];
/** More points than this would hide the line. */
const MAX_POINTS = 60;
const MAX_LABEL = 28;
const LABEL_END = 8;

/** Keeps the end too, which is often all that differs. The tooltip and the table have the whole label. */
function shorten(label = ''): string {
  const characters = Array.from(label);
  if (characters.length <= MAX_LABEL) return label;
  return [...characters.slice(0, MAX_LABEL - LABEL_END - 1), '…', ...characters.slice(-LABEL_END)].join('');
}

/** Chart.js adds its own fields to the arrays that it is given, so it gets copies. */
export function configure(plot: Plot, look: Look): Configuration {
  return plot.kind === 'pie' ? pie(plot, look) : barsOrLines(plot, look);
}

function common({ kind, labels, series }: Plot, look: Look) {
  return {
    animation: false,
    maintainAspectRatio: false,
    plugins: {
      legend: {
        display: kind === 'pie' || series.length > 1,
        position: kind === 'pie' ? 'right' : 'bottom',
        // By default a click hides a series, which the keyboard could not do and the saved picture would not show.
        onClick: () => undefined,
        labels: { color: look.text, usePointStyle: true, boxWidth: 8, boxHeight: 8 },
      },
      tooltip: {
        backgroundColor: look.text,
        titleColor: look.background,
        bodyColor: look.background,
        boxPadding: 4,
        callbacks: {
          title: ([item]) => item && labels[item.dataIndex],
          // The default rounds to three decimals.
          label: ({ dataset, datasetIndex, dataIndex }) =>
            `${dataset.label ?? ''}: ${series[datasetIndex]?.values[dataIndex] ?? '–'}`,
        },
      },
    },
  } satisfies ChartOptions<ChartKind>;
}

function pie(plot: Plot, look: Look): Configuration {
  const [{ name, values } = { name: '', values: [] }] = plot.series;
  const slices = { label: name, data: [...values], backgroundColor: look.series, borderColor: look.background };
  const labels = shares(values).map((share, index) => `${shorten(plot.labels[index])} (${share})`);
  return { type: 'pie', data: { labels, datasets: [slices] }, options: common(plot, look) };
}

function barsOrLines(plot: Plot, look: Look): Configuration {
  const { kind, axis, labels, series, isSideways } = plot;
  const datasets = series.map(({ name, values }, index) => ({
    label: name,
    data: [...values],
    backgroundColor: look.series[index],
    borderColor: look.series[index],
    ...(kind === 'bar'
      ? { maxBarThickness: 56, borderRadius: 2 }
      : { borderWidth: 2, pointStyle: POINTS[index % POINTS.length], pointRadius: pointRadii(values) }),
  }));
  const title = (text?: string) => ({ display: !!text, text, color: look.muted });
  const labelScale = {
    title: title(axis),
    ticks: { color: look.muted, autoSkip: !isSideways },
    grid: { display: false },
    border: { color: look.strongLine },
  };
  const valueScale = {
    title: title(series.length === 1 ? series[0]?.name : undefined),
    ticks: { color: look.muted },
    grid: { color: look.line },
    border: { display: false },
  };
  const indexAxis = isSideways ? 'y' : 'x';
  return {
    type: kind,
    data: { labels: labels.map((label) => shorten(label)), datasets },
    options: {
      ...common(plot, look),
      indexAxis,
      interaction: { mode: 'index', axis: indexAxis, intersect: false },
      scales: isSideways ? { x: valueScale, y: labelScale } : { x: labelScale, y: valueScale },
    },
  };
}

/** A value between two gaps has no line, so it always gets its point. */
function pointRadii(values: (number | null)[]): number[] {
  const isAlone = (index: number) => (values[index - 1] ?? values[index + 1] ?? null) === null;
  return values.map((_, index) => (values.length <= MAX_POINTS || isAlone(index) ? 3 : 0));
}
