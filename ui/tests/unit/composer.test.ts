import { fireEvent, render, screen } from '@testing-library/svelte';
import { beforeAll, expect, test, vi } from 'vitest';
import type { SlashCommand } from '../../src/api/bindings';
import Composer from '../../src/composer/Composer.svelte';
import { deferredCode } from '../../src/shared/loading/deferred-code';

beforeAll(deferredCode.load, 60_000);

function setUp(state: { draft?: string; running?: boolean; sending?: boolean; commands?: SlashCommand[] } = {}) {
  const onsend = vi.fn();
  render(Composer, { draft: 'Hello', running: false, sending: false, onsend, onstop: vi.fn(), ...state });
  const input = screen.getByRole('textbox', { name: 'Message' });
  const enter = (init?: object) => fireEvent.keyDown(input, { key: 'Enter', keyCode: 13, ...init });
  return { onsend, input, enter };
}

test('Shift+Enter is left to break the line', async () => {
  const { onsend, enter } = setUp();
  expect(await enter({ shiftKey: true })).toBe(true);
  expect(onsend).not.toHaveBeenCalled();
});

test("the Enter that ends a composition doesn't send, in either browser's order, and the next one does", async () => {
  const { onsend, input, enter } = setUp();
  await enter({ isComposing: true });
  await fireEvent.compositionEnd(input);
  await enter({ isComposing: false, keyCode: 229 });
  expect(onsend).not.toHaveBeenCalled();
  await enter();
  expect(onsend).toHaveBeenCalledOnce();
});

test.each([{ draft: ' \n' }, { sending: true }])('nothing is sent with %o', async (state) => {
  const { onsend, enter } = setUp(state);
  await enter();
  expect(onsend).not.toHaveBeenCalled();
});

test('Enter completes the start of a command, and sends a whole one or one whose list was dismissed', async () => {
  // jsdom lays nothing out, and so has no scrolling.
  Element.prototype.scrollIntoView = vi.fn();
  const { onsend, input, enter } = setUp({
    draft: '/HE',
    commands: [{ name: 'help', usage: '', description: 'Help' }],
  });
  await enter();
  expect(input).toHaveProperty('value', '/help ');
  expect(onsend).not.toHaveBeenCalled();
  await fireEvent.input(input, { target: { value: '/help' } });
  await enter();
  expect(onsend).toHaveBeenCalledOnce();
  await fireEvent.input(input, { target: { value: '/h' } });
  await fireEvent.keyDown(input, { key: 'Escape' });
  expect(screen.queryByRole('listbox')).toBeNull();
  await enter();
  expect(onsend).toHaveBeenCalledTimes(2);
});
