import type { RunRecord } from '../../api/bindings';
import { count, duration, fileSize } from '../../shared/text/format';

/** For a run that failed. A step's failure is also that of the loops and branches around it, which began earlier. */
export function failedStep({ steps }: RunRecord): string | undefined {
  return steps.findLast(({ error }) => error !== null)?.id;
}

export function runFacts({ duration_ms, peak_memory_bytes, calls }: RunRecord): string {
  return [duration(duration_ms), `${fileSize(peak_memory_bytes)} peak memory`, count(calls, 'call')].join(' · ');
}
