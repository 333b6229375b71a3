import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from './machine';

const DAY_MS = 86_400_000;

export interface Seed {
  title: string;
  /** The user's and the model's, in turn. */
  messages: string[];
  daysAgo?: number;
}

/** Puts chats into the history, through the importer. Of those from one day, the first is the newest. */
export async function seedChats(machine: Machine, seeds: Seed[]): Promise<void> {
  const now = Date.now();
  const chats = seeds.map(({ title, messages, daysAgo = 0 }, index) => {
    const at = now - daysAgo * DAY_MS - index * 10;
    return {
      id: title.replaceAll(/\W/g, ''),
      title,
      created_at: at,
      updated_at: at,
      leaf: at * 1000 + messages.length - 1,
      messages: messages.map((text, position) => ({
        id: at * 1000 + position,
        parent: position > 0 ? at * 1000 + position - 1 : null,
        role: position % 2 ? 'assistant' : 'user',
        status: 'done',
        parts: [{ type: 'text', text }],
        created_at: at,
      })),
    };
  });
  const file = join(machine.root, 'seed.json');
  writeFileSync(file, JSON.stringify({ format: 'errand-history', version: 1, folders: [], chats }));
  await machine.errand(['history', 'import', file]);
}

export async function runSql(machine: Machine, database: string, sql: string): Promise<void> {
  const script = 'import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); db.close()';
  await machine.output('python3', ['-c', script, database, sql]);
}

/** The Streamlit app's database, with two interleaved chats and a row that holds nothing. */
export async function streamlitHistory(machine: Machine): Promise<string> {
  const file = join(machine.home, 'chat_history.db');
  await runSql(
    machine,
    file,
    `CREATE TABLE chat_history(id INTEGER PRIMARY KEY, session_id TEXT, human_message TEXT, ai_message TEXT, timestamp DATETIME);
     INSERT INTO chat_history VALUES
       (1, 'a', 'Old question', 'Old answer', '2024-03-01 10:00:00'),
       (2, 'b', 'Other question', 'Other answer', '2024-03-01 10:00:00'),
       (3, 'a', NULL, '', '2024-03-01 10:00:00'),
       (4, 'a', 'And then?', 'The end', '2024-03-01 10:00:00');`,
  );
  return file;
}

export function historyFile(machine: Machine): string {
  const files = readdirSync(machine.errandHome, { recursive: true, encoding: 'utf8' });
  return join(machine.errandHome, files.find((file) => /(^|\/)history\.db$/.test(file)) ?? 'history.db');
}

export const DAMAGE = 'These bytes are no database. '.repeat(200);

export function damageHistory(machine: Machine): void {
  const file = historyFile(machine);
  for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
  writeFileSync(file, DAMAGE);
}
