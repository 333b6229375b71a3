import { fireEvent, render, screen, within } from '@testing-library/svelte';
import { expect, test, vi } from 'vitest';
import type { ApprovalRequest } from '../../src/api/bindings';
import ApprovalPrompt from '../../src/approval/ApprovalPrompt.svelte';

function call(title: string, server: string | null = null, read_only = false): ApprovalRequest {
  return { call: title, name: title, title, description: '', server, read_only, arguments: {}, preview: null };
}

function ask(...calls: ApprovalRequest[]) {
  const onanswer = vi.fn().mockResolvedValue(undefined);
  render(ApprovalPrompt, { calls, onanswer });
  return onanswer;
}

function press(group: string, name: string) {
  return fireEvent.click(within(screen.getByRole('group', { name: group })).getByRole('button', { name }));
}

test('the answer for a batch covers the calls not answered one by one', async () => {
  const onanswer = ask(call('A'), call('B'), call('C'));
  await press('Call 2: B', 'Deny');
  expect(onanswer).not.toHaveBeenCalled();
  await press('The other 2 calls', 'For this chat');
  expect(onanswer).toHaveBeenCalledExactlyOnceWith(['chat', 'deny', 'chat']);
});

test('an answer can be changed until the last call has one', async () => {
  const onanswer = ask(call('A'), call('B'));
  await press('Call 1: A', 'Always');
  await fireEvent.click(screen.getByRole('button', { name: 'Change' }));
  await press('Call 1: A', 'Deny');
  await press('Call 2: B', 'Allow once');
  expect(onanswer).toHaveBeenCalledExactlyOnceWith(['deny', 'once']);
});

test('the switch widens only the allowed read-only calls of its own server', async () => {
  const onanswer = ask(call('A', 'x', true), call('B', 'x'), call('C', 'y', true), call('D', 'x', true));
  await fireEvent.click(screen.getByRole('switch', { name: 'Always allow the read-only tools of x' }));
  await press('Call 4: D', 'Deny');
  await press('The other 3 calls', 'Allow once');
  expect(onanswer).toHaveBeenCalledExactlyOnceWith(['server_read_only', 'once', 'once', 'deny']);
});

test('an answer that fails is reported and can be sent again', async () => {
  const onanswer = ask(call('A')).mockRejectedValueOnce({ code: 'internal', message: 'It broke.', fix: 'Try again.' });
  await press('Answer', 'Deny');
  expect((await screen.findByRole('alert')).textContent).toContain('It broke.');
  await fireEvent.click(screen.getByRole('button', { name: 'Retry' }));
  expect(onanswer.mock.calls).toEqual([[['deny']], [['deny']]]);
});
