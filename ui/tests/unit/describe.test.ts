import { expect, test } from 'vitest';
import { duration, moment } from '../../src/shared/text/format';
import { argumentEntries, callSubject } from '../../src/tools/describe';
import { diffLines } from '../../src/tools/diff';

test.each([
  [0, '1 ms'],
  [999, '999 ms'],
  [1250, '1.3 s'],
  [9990, '10 s'],
  [59_700, '1 min 0 s'],
])('%i ms reads as %s', (milliseconds, expected) => {
  expect(duration(milliseconds)).toBe(expected);
});

test.each([
  ['2026-03-12T10:05', '10:05'],
  ['2026-03-11T23:59', 'Yesterday'],
  ['2026-03-09T12:00', 'Monday'],
  ['2026-03-05T12:00', '5 Mar'],
  ['2025-12-31T12:00', '31 Dec 2025'],
])('on 12 March 2026, %s reads as %s', (time, expected) => {
  expect(moment(Date.parse(time), new Date('2026-03-12T11:00'), 'en-GB')).toBe(expected);
});

test('a call is known by its most telling argument, or its only one', () => {
  expect(callSubject({ path: '.', filename: 'notes' })).toBe('notes');
  expect(callSubject({ timezone: 'Asia/Tokyo' })).toBe('Asia/Tokyo');
  expect(callSubject({ a: 1, b: 2 })).toBe('');
});

test('arguments that are not an object are shown as they came', () => {
  expect(argumentEntries('{"cut": ')).toEqual([['', '{"cut": ']]);
});

test('a diff loses its header, but not content that looks like one', () => {
  expect(diffLines('--- a\n+++ b\n@@ -1,2 +1,2 @@\n same\n--- old\n+++ new\n\\ No newline at end of file\n')).toEqual([
    { kind: 'same', text: 'same', number: 1 },
    { kind: 'removed', text: '-- old', number: 2 },
    { kind: 'added', text: '++ new', number: 2 },
    { kind: 'note', text: 'No newline at end of file' },
  ]);
});
