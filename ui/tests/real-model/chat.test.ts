import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Event, Message } from '../../src/api/bindings';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';
import { FakeWeb } from '../harness/web';

const QUESTIONS = ['What is the capital of France?', 'And what is the capital of Italy?'] as const;

/** A model this small calls a tool for almost anything. This bans the token that starts a call. */
const ONLY_TEXT = '{ logit_bias = { "<tool_call>" = false } }';

/** A small model on a busy processor. */
const REPLY_PATIENCE_MS = 180_000;

function machineWithModel(extra = '{}'): Machine {
  const { ERRAND_TEST_MODEL_URL: url, ERRAND_TEST_MODEL: model } = process.env;
  if (!url || !model) throw new Error('No llama-server is named. Use scripts/test --real-model.');
  const machine = new Machine();
  Object.assign(machine.env, { NVIDIA_API_BASE: url, LLM_MODEL: model });
  // A model this small can ramble until its context is full.
  const settings = `providers.nvidia.models."${model}" = { output_limit = 400, extra = ${extra} }`;
  writeFileSync(join(machine.errandHome, 'settings.toml'), settings);
  return machine;
}

/** Runs one turn, and checks that its reply came in pieces that add up to what was stored. */
async function ask(machine: Machine, ...args: string[]): Promise<{ chat: string; message: Message }> {
  const lines = (await machine.errand(['ask', '--json', ...args])).trim().split('\n');
  const events = lines.map((line) => JSON.parse(line) as Event);
  const pieces = events.flatMap((event) => (event.type === 'text' ? event.text : []));
  const finished = events.find((event) => event.type === 'finished');
  expect.assert(finished);
  expect(finished.message.status).toBe('done');
  expect(pieces.length).toBeGreaterThan(1);
  expect(finished.message.parts).toEqual([{ type: 'text', text: pieces.join('') }]);
  return finished;
}

test('two streamed turns through `errand ask`', async () => {
  const machine = machineWithModel(ONLY_TEXT);
  const first = await ask(machine, QUESTIONS[0]);
  const second = await ask(machine, QUESTIONS[1], '--chat', first.chat);

  expect(second.message.usage?.input_tokens).toBeGreaterThan(first.message.usage?.input_tokens ?? Infinity);
  const chats: unknown = JSON.parse(await machine.errand(['history', 'list', '--json']));
  expect(chats).toMatchObject([{ id: first.chat, message_count: 4 }]);
});

test('two streamed turns through the window', async () => {
  const app = await App.open(machineWithModel(ONLY_TEXT));
  await app.driver.execute(
    `window.drawn = new Set();
    const note = () => drawn.add(document.querySelector('article[aria-busy=true]')?.innerText.trim() ?? '');
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });`,
  );

  for (const [turn, question] of QUESTIONS.entries()) {
    await app.driver.execute('drawn.clear()');
    await app.send(question);
    const ended = async () => (await app.replies.button('Regenerate').texts()).length;
    await expect.poll(ended, { timeout: REPLY_PATIENCE_MS, interval: 500 }).toBe(turn + 1);
    expect(await app.role('alert').texts()).toEqual([]);
    expect(await app.driver.execute('return [...drawn].filter(Boolean).length')).toBeGreaterThan(1);
  }
  // The model chooses the title.
  await app.sidebar.shows('4 messages');
});

test('the model calls tools in the window: a card, and a change that is approved and undone', async () => {
  const machine = machineWithModel();
  await FakeWeb.serve(machine);
  const list = join(machine.workspace, 'shopping.txt');
  writeFileSync(list, 'milk\nbread\n');
  const app = await App.open(machine);
  const appears = (locator: { texts(): Promise<string[]> }) =>
    expect.poll(() => locator.texts(), { timeout: REPLY_PATIENCE_MS, interval: 500 }).toHaveLength(1);

  await app.send('What is the chance of rain in Bergen tomorrow?');
  await appears(app.replies.button('Regenerate'));
  await app.card('Weather: Bergen').appears();
  const chats = JSON.parse(await machine.errand(['history', 'list', '--json'])) as { id: string }[];
  const shown = await machine.errand(['history', 'show', chats[0]?.id ?? '', '--json']);
  const answer = (JSON.parse(shown) as { messages: Message[] }).messages.at(-1)?.parts.at(-1);
  expect(answer?.type === 'text' && answer.text).toContain('85');

  await app.command('New chat');
  await app.send('add eggs to shopping.txt');
  await appears(app.approval);
  await app.approval.role('group', 'Changes').shows(/eggs/i);
  await app.approval.button('Allow once').click();
  await appears(app.replies.button('Regenerate'));
  expect(readFileSync(list, 'utf8')).toMatch(/^milk\nbread\n.*eggs/i);
  await app.card('Added to file: shopping.txt').button('Undo').click();
  await app.card('Added to file').shows('Undone');
  expect(readFileSync(list, 'utf8')).toBe('milk\nbread\n');
});

test('a real overflow teaches the context size, and the message is made to fit', async () => {
  const machine = machineWithModel();
  const long = `${Array.from({ length: 1500 }, (_, day) => `Day ${day} was calm.`).join(' ')} What was the weather like?`;
  const lines = (await machine.errand(['ask', '--json', long])).trim().split('\n');
  const finished = lines.map((line) => JSON.parse(line) as Event).find((event) => event.type === 'finished');
  expect.assert(finished);

  // Nothing but the server's refusal could have told Errand this size.
  expect(finished.message.usage?.context_size).toBe(8192);
  // Whether it looks up the weather in between is the model's choice.
  const kinds = finished.message.parts.map((part) => part.type);
  expect(kinds.filter((kind) => kind !== 'tool_call')).toEqual(['notice', 'text']);
  expect(finished.message.usage?.context_used).toBeLessThanOrEqual(8192);
});
