/** By nearest rank, so it is always one of the values. */
export function percentile(values: number[], percent: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
  if (value === undefined) throw new Error('Nothing was measured');
  return value;
}

export function median(values: number[]): number {
  return percentile(values, 50);
}

/** Each contender's median. They take turns, so that a slow spell of the machine falls on all alike. */
export async function alternate<Name extends string>(
  runs: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders);
  const samples = entries.map(([name, measure]) => ({ name, measure, values: Array<number>() }));
  for (let run = 0; run < runs; run++) {
    for (const { measure, values } of samples) values.push(await measure());
  }
  const sorted = (values: number[]) => values.toSorted((a, b) => a - b).map((value) => value.toFixed(1));
  console.log(samples.map(({ name, values }) => `${name}: ${sorted(values).join(' ')}`).join('\n'));
  return Object.fromEntries(samples.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}
