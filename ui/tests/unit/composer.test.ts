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

test('Escape stops only where that is asked for, and not while it closes a list, ends a composition or is held', async () => {
  Element.prototype.scrollIntoView = vi.fn();
  const onstop = vi.fn();
  const commands = [{ name: 'help', usage: '', description: 'Help' }];
  const props = { draft: '/he', commands, running: true, sending: false, onsend: vi.fn(), onstop, escapeStops: true };
  const { rerender } = render(Composer, props);
  const escape = (init?: object) => fireEvent.keyDown(screen.getByRole('textbox'), { key: 'Escape', ...init });
  await escape();
  await escape({ repeat: true });
  await escape({ isComposing: true });
  await rerender({ escapeStops: false });
  await escape();
  expect(onstop).not.toHaveBeenCalled();
  await rerender({ escapeStops: true });
  await escape();
  expect(onstop).toHaveBeenCalledOnce();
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
