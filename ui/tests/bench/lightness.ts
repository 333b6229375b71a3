import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { Machine } from '../harness/machine';
import { fill, messageCounts } from './histories';
import { InstantModel } from './model';
import { Prose } from './prose';
import { setting } from './setting';
import { alternate } from './statistics';
import { relative, type Figure } from './table';
import { WatchedWindow } from './watched-window';

const SETTLE_MS = 8_000;
const SETTLE_AFTER_WORK_MS = 30_000;
const TURNS = 500;

/** Errand as on any day after the first: with a model, and ten chats. */
async function windows() {
  const machine = new Machine();
  const model = await InstantModel.serve(machine);
  await fill(machine, 10, 100);
  return {
    machine,
    model,
    errand: await WatchedWindow.prepare(machine, 'errand-desktop'),
    empty: await WatchedWindow.prepare(new Machine(), 'empty_window'),
  };
}

export async function launch(): Promise<Figure[]> {
  const { errand, empty } = await windows();
  const times = await alternate(11, { errand: () => errand.launchTime(), empty: () => empty.launchTime() });
  return [relative(times.errand, 'ms', 1.3, { 'an empty Tauri window': times.empty })];
}

export async function idleMemory(): Promise<Figure[]> {
  const { machine, model, errand, empty } = await windows();
  async function atRest(window: WatchedWindow, settleMs: number, work?: () => Promise<void>) {
    const { processes } = await window.launch();
    await work?.();
    await sleep(settleMs);
    const memory = processes.memory();
    await processes.end();
    return memory;
  }
  const idle = await alternate(3, { errand: () => atRest(errand, SETTLE_MS), empty: () => atRest(empty, SETTLE_MS) });
  const used = await atRest(errand, SETTLE_AFTER_WORK_MS, () => converse(errand, model));
  expect((await messageCounts(machine))[0]).toBe(2 * TURNS);
  return [
    relative(idle.errand, 'MiB', 1.25, { 'an empty Tauri window': idle.empty }),
    { label: `after ${TURNS} turns`, ...relative(used, 'MiB', 1.1, { 'before them': idle.errand }) },
  ];
}

/** Types each message on the keyboard, into one chat. */
async function converse({ display }: WatchedWindow, model: InstantModel) {
  const prose = new Prose(1);
  let answered = 0;
  model.answer = () => {
    answered += 1;
    return { pieces: prose.reply().split(/(?= )/) };
  };
  for (let turn = 1; turn <= TURNS; turn++) {
    await display.xdotool('type', '--delay', '0', String(turn));
    // The composer ignores Return while it is sending, and when it is empty.
    const send = () => display.xdotool('key', 'Return').then(() => answered);
    await expect.poll(send).toBe(turn);
  }
}

export function debSize(): Figure[] {
  const folder = join(setting('ERRAND_BIN_DIR'), 'bundle/deb');
  const [deb, ...others] = readdirSync(folder).filter((name) => name.endsWith('.deb'));
  if (!deb || others.length > 0) throw new Error(`Expected one deb in ${folder}`);
  const baseline = "DeepChat's installers: 287 MB and up, as published";
  return [{ value: statSync(join(folder, deb)).size / 1e6, unit: 'MB', baseline, limit: 20 }];
}
