import { expect, test } from 'vitest';
import type { Event, Message } from '../../src/api/bindings';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';

const QUESTIONS = ['Describe the sea in three sentences.', 'Now describe a forest in three sentences.'] as const;

/** A small model on a busy processor. */
const REPLY_PATIENCE_MS = 180_000;

function machineWithModel(): Machine {
  const url = process.env.ERRAND_TEST_MODEL_URL;
  if (!url) throw new Error('ERRAND_TEST_MODEL_URL must name a running llama-server. Use scripts/test --real-model.');
  const machine = new Machine();
  machine.env.NVIDIA_API_BASE = url;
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
  const machine = machineWithModel();
  const first = await ask(machine, QUESTIONS[0]);
  const second = await ask(machine, QUESTIONS[1], '--chat', first.chat);

  expect(second.message.usage?.input_tokens).toBeGreaterThan(first.message.usage?.input_tokens ?? Infinity);
  const chats: unknown = JSON.parse(await machine.errand(['history', 'list', '--json']));
  expect(chats).toMatchObject([{ id: first.chat, message_count: 4 }]);
});

test('two streamed turns through the window', async () => {
  const app = await App.open(machineWithModel());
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

test('a real overflow teaches the context size, and the message is made to fit', async () => {
  const machine = machineWithModel();
  const long = `${Array.from({ length: 1500 }, (_, day) => `Day ${day} was calm.`).join(' ')} What was the weather like?`;
  const lines = (await machine.errand(['ask', '--json', long])).trim().split('\n');
  const finished = lines.map((line) => JSON.parse(line) as Event).find((event) => event.type === 'finished');
  expect.assert(finished);

  // Nothing but the server's refusal could have told Errand this size.
  expect(finished.message.usage?.context_size).toBe(8192);
  expect(finished.message.parts.map((part) => part.type)).toEqual(['notice', 'text']);
  expect(finished.message.usage?.context_used).toBeLessThanOrEqual(8192);
});
