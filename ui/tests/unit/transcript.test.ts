import { expect, test } from 'vitest';
import { matchRanges } from '../../src/chat/highlight-matches';
import { around, extended, fitted } from '../../src/chat/span';
import { matchesIn } from '../../src/search/matches';

test.each([
  ['Un CAFÉ, un cafe\u0301', 'cafe', ['CAFÉ', 'cafe\u0301']],
  ['😀 東京へ行く、京東', '東京', ['東京']],
  ['กินข้าวที่กรุงเทพ', 'ข้าว', ['ข้าว']],
  ['Straße, Łódź', 'strasse lodz', ['Straße', 'Łódź']],
  ['C++, not C or Objective-C', 'c++', ['C++']],
  ['2*3 is 6', '*', ['*']],
  ['ls -v, not v or -verbose', '-v', ['-v']],
  ['pepper, "pepper"', '"pepper', ['"pepper']],
  ['pepper', 'pep*', []],
  ['I don’t owe €5 or 5', "don't €5", ['don’t', '€5']],
  ['day daycare', 'day ', ['day']],
  ['anything', ' ', []],
])('in %j, %j highlights %j', (text, query, expected) => {
  expect(matchesIn(text, query).map((match) => text.slice(...match))).toEqual(expected);
});

test('whole words are highlighted, of which only the last may be unfinished in the query', () => {
  const text = 'A day at a Sunday daycare';
  expect(matchesIn(text, 'a day').map((match) => text.slice(...match))).toEqual(['A', 'day', 'a', 'daycare']);
});

test('a match runs through the colours of code, and not from one cell to the next', () => {
  const root = document.createElement('div');
  root.innerHTML =
    '<pre><code><span>print</span>(<span>"soup"</span>)</code></pre><table><tr><td>pr</td><td>int(</td></tr></table>';
  expect(matchRanges(root, 'print(').map(String)).toEqual(['print(']);
  expect(matchRanges(root, '("soup")').map(String)).toEqual(['("soup")']);
});

test('a span stays within its limit and its branch', () => {
  expect(fitted(null, 500)).toEqual({ from: 470, to: null });
  expect(fitted({ from: 300, to: 390 }, 4)).toEqual({ from: 0, to: null });
  expect(extended({ from: 410, to: null }, 'start', 500, false)).toEqual({ from: 380, to: 470 });
  expect(extended({ from: 410, to: null }, 'start', 500, true)).toEqual({ from: 380, to: null });
  expect(extended({ from: 0, to: 90 }, 'end', 500, false)).toEqual({ from: 30, to: 120 });
  expect(around(5, { from: 470, to: null })).toEqual({ from: 0, to: 90 });
});
