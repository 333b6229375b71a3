import { expect, test, vi } from 'vitest';
import type { ChatListing, SearchHit } from '../../src/api/bindings';
import { request } from '../../src/api/client';
import { zoomedIn, zoomedOut } from '../../src/commands/zoom';
import { Search } from '../../src/search/search.svelte';
import { period } from '../../src/shared/text/format';
import { toRows } from '../../src/sidebar/rows';

vi.mock('../../src/api/client');

const NOW = new Date(2026, 2, 10, 0, 5);

test('chats are grouped by the calendar, not by hours gone', () => {
  const days = [11, 10, 9, 3, 2, -40].map((day) => period(new Date(2026, 2, day, 23).getTime(), NOW, 'en'));
  expect(days).toEqual(['Today', 'Today', 'Yesterday', 'Previous 7 days', 'Previous 30 days', 'January 2026']);
});

test('a chat that moved while the lists were read is shown once, and an unfinished list asks for more', () => {
  const chat = (id: string) => ({ id, updated_at: NOW.getTime() }) as ChatListing;
  const rows = toRows(
    [
      { place: { list: 'pinned' }, isOpen: true, chats: [chat('a')], total: 1 },
      { place: { list: 'recent' }, isOpen: true, chats: [chat('a'), chat('b')], total: 9 },
    ],
    NOW,
  );
  expect(rows.map(({ key }) => key)).toEqual(['heading Pinned', 'chat a', 'heading Today', 'chat b', 'more recent 2']);
});

test('zoom steps from anywhere, and stops at its ends', () => {
  expect([0.5, 1.05, 3].map(zoomedIn)).toEqual([0.67, 1.1, 3]);
  expect([0.5, 1.05, 3].map(zoomedOut)).toEqual([0.5, 1, 2.5]);
});

test('a late answer to an earlier search is ignored', async () => {
  const hit = (title: string): SearchHit => ({ chat: title, title, message: null, role: null, at: 0, snippet: [] });
  let answerLate: (hits: SearchHit[]) => void = vi.fn();
  vi.mocked(request)
    .mockReturnValueOnce(new Promise<SearchHit[]>((resolve) => (answerLate = resolve)))
    .mockResolvedValueOnce([hit('new')]);
  const search = new Search();
  const earlier = search.find('old');
  await search.find('new');
  answerLate([hit('old')]);
  await earlier;
  expect([search.titles, search.answered]).toEqual([[hit('new')], 'new']);
});

test('a folder whose chats are all pinned is not called empty', () => {
  const folder = (id: string, total: number) => ({
    place: { list: 'folder' as const, id },
    folder: { id, name: id, instructions: '' },
    isOpen: false,
    chats: [],
    total,
  });
  const chats = [{ id: 'chat', folder: 'a' } as ChatListing];
  const contents = (total: number) =>
    toRows(
      [{ place: { list: 'pinned' }, isOpen: true, chats, total }, folder('a', 0), folder('b', 0), folder('c', 2)],
      NOW,
    ).flatMap((row) => (row.kind === 'folder' ? row.contents : []));
  expect(contents(1)).toEqual(['1 pinned', 'Empty', '2']);
  expect(contents(60)).toEqual(['', '', '2']);
});
