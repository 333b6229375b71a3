import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ChatListing } from '../../src/api/bindings';
import { Machine, UI_DIR } from '../harness/machine';
import { Prose } from './prose';
import { setting } from './setting';

const NEWEST = Date.UTC(2025, 0, 1);
const HOUR_MS = 3_600_000;
const CHATS_PER_FILE = 250;

/** Chats count from the newest, and each is the same in every history that has it. */
export function chatTitle(index: number): string {
  return `Chat ${index}: ${new Prose(index).words(4)}`;
}

/** Fills the machine's history through `errand history import`. */
export async function fill(machine: Machine, chats: number, messagesEach: number): Promise<void> {
  const file = join(machine.root, 'chats.json');
  for (let end = chats; end > 0; end -= CHATS_PER_FILE) {
    const batch = Array.from({ length: Math.min(end, CHATS_PER_FILE) }, (_, back) =>
      chat(end - 1 - back, messagesEach),
    );
    writeFileSync(file, JSON.stringify({ format: 'errand-history', version: 1, folders: [], chats: batch }));
    await machine.errand(['history', 'import', file]);
  }
  expect(await messageCounts(machine)).toEqual(Array(chats).fill(messagesEach));
}

export async function messageCounts(machine: Machine): Promise<number[]> {
  const chats = JSON.parse(await machine.errand(['history', 'list', '--json'])) as ChatListing[];
  return chats.map(({ message_count }) => message_count);
}

/** A machine with so many chats of 100 messages. They are kept between runs, so nothing may be written in them. */
export async function machineWithChats(chats: number): Promise<Machine> {
  const machine = new Machine();
  const folder = join(setting('ERRAND_BENCH_DIR'), 'histories', `${chats}-chats-${recipe()}`);
  if (!existsSync(folder)) {
    console.log(`Filling ${folder}, once.`);
    const unfinished = `${folder}.unfinished`;
    rmSync(unfinished, { recursive: true, force: true });
    mkdirSync(unfinished, { recursive: true });
    machine.env.DATABASE_URL = `sqlite:///${unfinished}/history.db`;
    await fill(machine, chats, 100);
    renameSync(unfinished, folder);
  }
  machine.env.DATABASE_URL = `sqlite:///${folder}/history.db`;
  markBackedUp(machine);
  return machine;
}

/** Otherwise each new home would copy its history in the background, as a real one does once a day. */
function markBackedUp(machine: Machine) {
  const folder = join(machine.errandHome, 'backups');
  mkdirSync(folder);
  writeFileSync(join(folder, `history-${new Date().toISOString().replaceAll(/[-:]/g, '')}-daily.db`), '');
}

/** Changes when the made-up chats or the schema do. */
function recipe(): string {
  const migrations = join(UI_DIR, '../src-tauri/crates/store/migrations');
  const schema = readdirSync(migrations).map((file) => readFileSync(join(migrations, file), 'utf8'));
  return createHash('sha256')
    .update(JSON.stringify([schema, chat(0, 1000)]))
    .digest('hex')
    .slice(0, 8);
}

function chat(index: number, length: number) {
  const [prose, start] = [new Prose(index), NEWEST - index * HOUR_MS];
  const id = (position: number) => (start + position * 1000) * 1000;
  const messages = Array.from({ length }, (_, position) => ({
    id: id(position),
    parent: position > 0 ? id(position - 1) : null,
    role: position % 2 ? 'assistant' : 'user',
    status: 'done',
    parts: [{ type: 'text', text: position % 2 ? prose.reply() : prose.question() }],
    created_at: id(position) / 1000,
  }));
  const updated_at = start + length * 1000;
  return { id: `chat${index}`, title: chatTitle(index), created_at: start, updated_at, leaf: id(length - 1), messages };
}
