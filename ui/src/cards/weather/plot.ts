interface Spot {
  x: number;
  y: number;
}

/** The least range that fills the chart, so that a steady day looks steady. */
const MIN_SPAN = 6;

/** Maps values onto the heights from `top` to `bottom`, the greatest at the top. */
export function heightScale(values: number[], top: number, bottom: number): (value: number) => number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const span = Math.max(high - low, MIN_SPAN);
  return (value) => (top + bottom) / 2 - ((value - (low + high) / 2) / span) * (bottom - top);
}

/** A smooth SVG path through the spots. */
export function curve(spots: Spot[]): string {
  const segments = spots.map((to, index) => {
    const from = spots[index - 1];
    if (!from) return `M${to.x},${to.y}`;
    const [before, after] = [spots[index - 2] ?? from, spots[index + 1] ?? to];
    const third = (to.x - from.x) / 3;
    const rise = (a: Spot, b: Spot) => ((b.y - a.y) / (b.x - a.x)) * third;
    return `C${from.x + third},${from.y + rise(before, to)} ${to.x - third},${to.y - rise(from, after)} ${to.x},${to.y}`;
  });
  return segments.join('');
}
