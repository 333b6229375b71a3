import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { render, screen } from '@testing-library/svelte';
import { afterEach, expect, test } from 'vitest';
import type { Message } from '../../src/api/bindings';
import { Conversation } from '../../src/chat/conversation.svelte';
import QueuedMessages from '../../src/chat/QueuedMessages.svelte';
import { Unsent } from '../../src/composer/unsent.svelte';

afterEach(clearMocks);

test('a queued message shows as held from Stop on, also during a later reply', async () => {
  const chat = 'chat';
  const reply = { id: 1, parent: null, role: 'assistant', status: 'running', parts: [] } as unknown as Message;
  const queued = { id: 1, draft: { text: 'Later', attachments: [], options: null }, is_held: false };
  mockIPC(() => ({ start: 0, messages: [reply], versions: [], queue: [{ ...queued }], questions: [], revision: 0 }));
  const conversation = new Conversation(chat);
  await conversation.load();
  render(QueuedMessages, { conversation, unsent: new Unsent(chat), ondone: () => undefined });
  const row = () => screen.getByRole('listitem').textContent.replace(/\s+/g, ' ').trim();
  expect(row()).toBe('Later Queued');

  queued.is_held = true;
  conversation.receive({ type: 'finished', chat, message: { ...reply, status: 'stopped' } });
  await expect.poll(row).toBe('Later Held Send now');
  conversation.receive({ type: 'started', chat, messages: [{ ...reply, id: 2 }] });
  await expect.poll(row).toBe('Later Held');
});
