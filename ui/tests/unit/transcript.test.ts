import { expect, test } from 'vitest';
import { matchesIn } from '../../src/chat/highlight-matches';
import { around, extended, fitted } from '../../src/chat/span';

test.each([
  ['Un CAFÉ, un cafe\u0301', 'cafe', ['CAFÉ', 'cafe\u0301']],
  ['😀 東京へ行く', '"東京*', ['東京']],
  ['a-b', '-', []],
])('in %j, %j highlights %j', (text, query, expected) => {
  expect(matchesIn(text, query).map((match) => text.slice(...match))).toEqual(expected);
});

test('only whole words are highlighted, and the start of a word for the last', () => {
  const text = 'A day at a Sunday daycare';
  expect(matchesIn(text, 'a day').map((match) => text.slice(...match))).toEqual(['A', 'day', 'a', 'day']);
});

test('a span stays within its limit and its branch', () => {
  expect(fitted(null, 500)).toEqual({ from: 470, to: null });
  expect(fitted({ from: 300, to: 390 }, 4)).toEqual({ from: 0, to: null });
  expect(extended({ from: 410, to: null }, 'start', 500, false)).toEqual({ from: 380, to: 470 });
  expect(extended({ from: 410, to: null }, 'start', 500, true)).toEqual({ from: 380, to: null });
  expect(extended({ from: 0, to: 90 }, 'end', 500, false)).toEqual({ from: 30, to: 120 });
  expect(around(5, { from: 470, to: null })).toEqual({ from: 0, to: 90 });
});
