import { networkInterfaces } from 'node:os';
import { readProcess } from '../harness/machine';

/** What `scripts/bench` passes on. */
export function setting(name: 'ERRAND_BIN_DIR' | 'ERRAND_BENCH_DIR' | 'ERRAND_BENCH_TABLE'): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run the benchmarks with scripts/bench.`);
  return value;
}

/** The peers must reach no network, and `Processes` ends every new process that it can see. */
export function assertIsolated(): void {
  const hasOwnProcesses = readProcess(1, 'cmdline').some((word) => word.endsWith('bench-suite/isolate'));
  const hasOnlyLoopback = Object.keys(networkInterfaces()).join() === 'lo';
  if (!hasOwnProcesses || !hasOnlyLoopback)
    throw new Error('The benchmarks are not isolated. Run them with scripts/bench.');
}
