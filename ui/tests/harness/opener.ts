import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from './machine';

/** Stands in for the desktop's `xdg-open`. Returns the function that lists what it has been asked to open. */
export function recordOpenings(machine: Machine): () => string[] {
  const [folder, log] = [join(machine.root, 'bin'), join(machine.root, 'opened')];
  mkdirSync(folder);
  writeFileSync(log, '');
  writeFileSync(join(folder, 'xdg-open'), `#!/bin/sh\nprintf '%s\\n' "$1" >> '${log}'\n`, { mode: 0o755 });
  machine.env.PATH = `${folder}:${machine.env.PATH ?? ''}`;
  return () => readFileSync(log, 'utf8').split('\n').slice(0, -1);
}
