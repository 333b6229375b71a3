import { expect, test } from 'vitest';
import { findLive, timing } from '../../src/agenda/jobs';
import type { JobView } from '../../src/api/bindings';
import { pressedShortcut } from '../../src/quick/shortcut';

const DENTIST: JobView = {
  id: 3,
  kind: 'reminder',
  text: 'Call the dentist',
  when: 'Friday 5 March 2027 at 09:00',
  schedule: 'Friday 5 March 2027 at 09:00',
  repeat: 'never',
  at: '2027-03-05T09:00:00+01:00',
  is_paused: false,
  pause_reason: null,
  ring: null,
  chat: 'one',
  unasked: [],
  runs: [],
};

test('a card follows its job through an edit and through being set again, but takes no stranger for it', () => {
  const [edited, again] = [{ text: 'Call the vet' }, { id: 9 }].map((change) => ({ ...DENTIST, ...change }));
  for (const job of [edited, again]) expect(findLive(DENTIST, job ? [job] : [])).toBe(job);
  expect(findLive(DENTIST, [{ ...DENTIST, chat: 'other' }])).toBeUndefined();
});

test('a time is said once, unless a snooze has moved it', () => {
  const nine = new Date(2027, 2, 5, 9).toLocaleTimeString(undefined, { hour: 'numeric', minute: '2-digit' });
  expect(timing(DENTIST).split(/\s/)).toEqual(`Friday 5 March 2027 at ${nine}`.split(/\s/));
  expect(timing({ ...DENTIST, at: '2027-03-06T09:00:00+01:00' })).toMatch(/^Snoozed until/);
});

test('a key press is a shortcut unless it types or edits', () => {
  const none = { ctrlKey: false, altKey: false, shiftKey: false, metaKey: false };
  expect(pressedShortcut({ ...none, code: 'Digit1', ctrlKey: true, altKey: true })).toBe('Ctrl+Alt+1');
  expect(pressedShortcut({ ...none, code: 'F9' })).toBe('F9');
  expect(pressedShortcut({ ...none, code: 'KeyK', shiftKey: true })).toBeUndefined();
  expect(pressedShortcut({ ...none, code: 'KeyV', ctrlKey: true })).toBeUndefined();
  expect(pressedShortcut({ ...none, code: 'ControlLeft', ctrlKey: true })).toBeUndefined();
});
