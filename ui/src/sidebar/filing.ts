import type { Filing } from '../api/bindings';
import { request } from '../api/client';

/** Changes a part of where a chat is filed, and keeps the rest. */
export async function file(chat: Filing & { id: string }, change: Partial<Filing>): Promise<void> {
  const { id, folder, pinned, archived, trashed } = chat;
  await request('file_chat', { chat: id, filing: { folder, pinned, archived, trashed, ...change } });
}
