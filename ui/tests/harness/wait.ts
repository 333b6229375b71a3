import { vi } from 'vitest';

/** Only ends a hang: nothing waits this long when all is well. */
const PATIENCE_MS = 30_000;

/** Repeats `attempt` until it stops throwing. */
export function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(attempt, { timeout: PATIENCE_MS, interval: 40 });
}
