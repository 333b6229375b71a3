import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { fireEvent, render, screen } from '@testing-library/svelte';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import type { Question } from '../../src/api/bindings';
import QuestionPrompt from '../../src/approval/QuestionPrompt.svelte';
import { Conversation } from '../../src/chat/conversation.svelte';
import { ignoreDoublePresses } from '../../src/shared/input/double-press';

afterEach(() => {
  vi.useRealTimers();
  clearMocks();
});

/** Buttons under the guard, each with one of these attributes or none, and the record of their presses. */
function guarded(...attributes: (string | null)[]) {
  const root = document.body.appendChild(document.createElement('div'));
  onTestFinished(() => root.remove());
  ignoreDoublePresses(root);
  const pressed: number[] = [];
  const buttons = attributes.map((attribute, index) => {
    const button = root.appendChild(document.createElement('button'));
    if (attribute) button.setAttribute(attribute, 'true');
    button.onclick = () => pressed.push(index);
    return button;
  });
  const click = (...indexes: number[]) =>
    indexes.forEach((index, count) =>
      buttons[index]?.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: count + 1 })),
    );
  const hold = (index: number, key: string) =>
    buttons[index]?.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, cancelable: true, key, repeat: true }));
  return { pressed, click, hold };
}

test('a double click is one press, whatever has come under the pointer', () => {
  const { pressed, click } = guarded(null, null, 'aria-checked');
  click(0, 0, 0);
  click(0, 1);
  click(1, 2);
  expect(pressed).toEqual([0, 0, 1]);
});

test('toggles and steppers take every click, even a stepper that is drawn anew', () => {
  const { pressed, click } = guarded('aria-expanded', 'data-repeats', 'data-repeats');
  click(0, 0);
  click(1, 2, 2);
  expect(pressed).toEqual([0, 0, 1, 2, 2]);
});

test('a held Enter repeats only on a stepper, and other keys repeat as ever', () => {
  const { hold } = guarded(null, 'data-repeats');
  expect([hold(0, 'Enter'), hold(1, 'Enter'), hold(0, 'Tab')]).toEqual([false, true, true]);
});

test('a second wish for a fork that is under way makes no second one', async () => {
  let forks = 0;
  mockIPC(() => `fork ${++forks}`);
  const conversation = new Conversation('chat');
  expect(await Promise.all([conversation.fork(1), conversation.fork(1)])).toEqual(['fork 1', 'fork 1']);
  expect(await conversation.fork(1)).toBe('fork 2');
});

const call = { call: 'a', name: 'a', title: 'A', description: '', server: null, read_only: false, arguments: {} };

test.each<[string, Question]>([
  ['Allow once', { id: 'one', kind: 'approval', calls: [{ ...call, preview: null }] }],
  ['Open', { id: 'two', kind: 'input', request: { mode: 'link', server: 's', message: '', url: 'https://a.example' } }],
])('a new question ignores “%s” for a moment', async (name, question) => {
  vi.useFakeTimers();
  const onanswer = vi.fn().mockResolvedValue(undefined);
  render(QuestionPrompt, { question, onanswer });
  await vi.advanceTimersByTimeAsync(400);
  await fireEvent.click(screen.getByRole('button', { name }));
  expect(onanswer).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(100);
  await fireEvent.click(screen.getByRole('button', { name }));
  expect(onanswer).toHaveBeenCalledOnce();
});
