import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { Machine } from '../harness/machine';
import { fill, messageCounts } from './histories';
import { InstantModel } from './model';
import type { Processes } from './processes';
import { Prose } from './prose';
import { setting } from './setting';
import { alternate, median } from './statistics';
import { relative, type Figure } from './table';
import { WatchedWindow } from './watched-window';

const SETTLE_MS = 8_000;
const SETTLE_AFTER_WORK_MS = 30_000;
const [FEW_TURNS, MANY_TURNS] = [50, 500];
const MOST_MIB = 300;
/** Where the sidebar has its first chat. Further down, a heading may come to be. */
const CHAT_ROW = ['100', '205'];

/** Errand as on any day after the first: with a model, and ten chats. */
async function everyday() {
  const machine = new Machine();
  const model = await InstantModel.serve(machine);
  await fill(machine, 10, 100);
  return { machine, model, errand: await WatchedWindow.prepare(machine, 'errand-desktop') };
}

async function windows() {
  return { ...(await everyday()), empty: await WatchedWindow.prepare(new Machine(), 'empty_window') };
}

export async function launch(): Promise<Figure[]> {
  const { errand, empty } = await windows();
  const times = await alternate(11, { errand: () => errand.launchTime(), empty: () => empty.launchTime() });
  return [relative(times.errand, 'ms', 1.25, { 'an empty Tauri window': times.empty })];
}

export async function idleMemory(): Promise<Figure[]> {
  const { machine, model, errand, empty } = await windows();
  const send = typist(errand, model);
  const withChat: number[] = [];
  async function atRest(window: WatchedWindow, afterwards?: (processes: Processes) => Promise<void>) {
    const { processes } = await window.launch();
    await sleep(SETTLE_MS);
    const memory = processes.memory();
    await afterwards?.(processes);
    await processes.end();
    return memory;
  }
  async function goOnWithChat(processes: Processes) {
    const { display } = errand;
    await display.xdotool('mousemove', '--window', await display.find('^Errand$'), ...CHAT_ROW, 'click', '1');
    await sleep(SETTLE_MS / 4);
    await send(1);
    await sleep(SETTLE_MS);
    withChat.push(processes.memory());
  }
  const idle = await alternate(3, { errand: () => atRest(errand, goOnWithChat), empty: () => atRest(empty) });
  console.log(`with a chat: ${withChat.map((memory) => memory.toFixed(1)).join(' ')}`);
  // Had the click missed, the message would have made an eleventh.
  expect(await messageCounts(machine)).toHaveLength(10);
  const baseline = { 'an empty Tauri window': idle.empty };
  return [
    { label: 'idle', ...relative(idle.errand, 'MiB', 1.25, baseline) },
    { label: 'with a chat on screen', ...relative(median(withChat), 'MiB', 1.5, baseline) },
  ];
}

export async function memoryOverTurns(): Promise<Figure[]> {
  const { machine, model, errand } = await everyday();
  const send = typist(errand, model);
  const { processes } = await errand.launch();
  async function after(turns: number) {
    await send(turns);
    await sleep(SETTLE_AFTER_WORK_MS);
    return processes.memory();
  }
  const [few, many] = [await after(FEW_TURNS), await after(MANY_TURNS - FEW_TURNS)];
  await processes.end();
  expect((await messageCounts(machine))[0]).toBe(2 * MANY_TURNS);
  return [
    relative(many, 'MiB', 1.1, { [`after ${FEW_TURNS}`]: few }),
    { value: many, unit: 'MiB', baseline: 'none', limit: MOST_MIB },
  ];
}

/** Gives a function that types so many messages on the keyboard, into the open chat. */
function typist({ display }: WatchedWindow, model: InstantModel) {
  const prose = new Prose(1);
  let answered = 0;
  model.answer = () => {
    answered += 1;
    return { pieces: prose.reply().split(/(?= )/) };
  };
  return async (turns: number) => {
    const last = answered + turns;
    for (let turn = answered + 1; turn <= last; turn++) {
      await display.xdotool('type', '--delay', '0', String(turn));
      // The composer ignores Return while it is sending, and when it is empty.
      const send = () => display.xdotool('key', 'Return').then(() => answered);
      await expect.poll(send).toBe(turn);
    }
  };
}

export function debSize(): Figure[] {
  const folder = join(setting('ERRAND_BIN_DIR'), 'bundle/deb');
  const [deb, ...others] = readdirSync(folder).filter((name) => name.endsWith('.deb'));
  if (!deb || others.length > 0) throw new Error(`Expected one deb in ${folder}`);
  const baseline = "DeepChat's installers: 287 MB and up, as published";
  return [{ value: statSync(join(folder, deb)).size / 1e6, unit: 'MB', baseline, limit: 30 }];
}
