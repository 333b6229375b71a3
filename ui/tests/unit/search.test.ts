import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { afterEach, expect, test } from 'vitest';
import type { SearchHit } from '../../src/api/bindings';
import { Search } from '../../src/search/search.svelte';

function hit(chat: number, message: number | null): SearchHit {
  return { chat: String(chat), title: 'Trip', message, role: null, at: 0, snippet: [] };
}

async function searchAmong(titles: number): Promise<Search> {
  const all = Array.from({ length: titles }, (_, chat) => hit(chat, null));
  mockIPC((_, payload) => {
    const { command, args } = payload as { command: string; args: { count: number; before?: number | null } };
    if (command === 'search_titles') return all.slice(0, args.count);
    const messages = Array.from({ length: args.count }, (_, index) => hit(0, (args.before ?? 1000) - index - 1));
    return args.before === null ? [...all.slice(0, 8), ...messages] : messages;
  });
  const search = new Search();
  await search.find('trip');
  return search;
}

const counts = ({ titles, hasMoreTitles, messages }: Search) => [titles.length, hasMoreTitles, messages.length];

afterEach(clearMocks);

test.each([3, 8])('with %i matching titles, no more are offered', async (titles) => {
  expect(counts(await searchAmong(titles))).toEqual([titles, false, 30]);
});

test('every title can be reached, also while messages load, and a new search starts short again', async () => {
  const search = await searchAmong(45);
  expect(counts(search)).toEqual([8, true, 30]);
  await Promise.all([search.moreMessages(), search.moreTitles()]);
  expect(counts(search)).toEqual([38, true, 30]);
  await search.moreTitles();
  await search.moreMessages();
  expect(counts(search)).toEqual([45, false, 60]);
  await Promise.all([search.find('tri'), search.moreTitles()]);
  expect([search.answered, ...counts(search)]).toEqual(['tri', 8, true, 30]);
});
