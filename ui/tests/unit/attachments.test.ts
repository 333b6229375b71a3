import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { fireEvent, render, screen } from '@testing-library/svelte';
import { createRawSnippet } from 'svelte';
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { Attachment, ChatOptions, Draft, ServerPrompt, ServerResource } from '../../src/api/bindings';
import { Tray } from '../../src/attachments/tray.svelte';
import { Chats } from '../../src/chat/chats.svelte';
import ChatComposer from '../../src/composer/ChatComposer.svelte';
import { findTrigger } from '../../src/composer/completion.svelte';
import { Options } from '../../src/composer/options.svelte';
import { fillTemplate, templateParts } from '../../src/composer/template';
import { Unsent } from '../../src/composer/unsent.svelte';
import { deferredCode } from '../../src/shared/loading/deferred-code';

beforeAll(deferredCode.load, 60_000);

const file = (name: string): Attachment => ({ name, mime_type: 'text/plain', text: 'Leeks', image: null });
const problem = { code: 'invalid' as const, message: 'photos is a folder.', fix: 'Attach the files in it.' };
const stored: ChatOptions = { instructions: '', servers_off: [], tools_off: [], handlers_off: ['audit'] };

/** Answers requests as Rust would, and keeps a list of them. */
function serve(answers: Record<string, () => unknown>) {
  const asked = vi.fn<(command: string, args: unknown) => void>();
  mockIPC((_, payload) => {
    const { command, args } = payload as { command: string; args: unknown };
    asked(command, args);
    return answers[command]?.();
  });
  return asked;
}

afterEach(clearMocks);

test('a draft is saved at once, and what is typed during that save follows it with no wait', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let finishSave: (value?: unknown) => void = vi.fn();
  const asked = serve({
    load_draft: () => ({ text: '', attachments: [], options: null }),
    save_draft: () => new Promise((resolve) => (finishSave = resolve)),
  });
  const saved = () => asked.mock.calls.slice(1).map(([, args]) => (args as { draft: Draft }).draft.text);
  const unsent = new Unsent('chat');
  await unsent.persist();
  for (const text of ['a', 'ab', 'abc']) {
    unsent.text = text;
    await vi.advanceTimersByTimeAsync(0);
  }
  expect(saved()).toEqual(['a']);
  finishSave();
  await vi.advanceTimersByTimeAsync(0);
  expect(saved()).toEqual(['a', 'abc']);
});

test('dropped files go to the open chat, outlive a failed send, and leave with a good one', async () => {
  const send_draft = vi.fn().mockRejectedValueOnce(problem).mockResolvedValue('chat');
  const asked = serve({ send_draft });
  const chats = new Chats();
  chats.receive({ type: 'dropped', attachments: [file('a')], problems: [problem] });
  await expect(chats.send()).rejects.toEqual(problem);
  expect([chats.unsent.tray.attachments, chats.unsent.tray.refusals]).toEqual([[file('a')], [{ problem }]]);

  const sending = chats.send();
  chats.receive({ type: 'dropped', attachments: [file('late')], problems: [] });
  await sending;
  const draft = { text: '', attachments: [file('a')], options: { ...stored, handlers_off: [] } };
  expect(asked).toHaveBeenCalledWith('send_draft', { chat: null, draft });
  expect([chats.unsent.tray.attachments, chats.unsent.tray.refusals]).toEqual([[file('late')], []]);
  chats.startNew();
  expect(chats.unsent.tray.items).toEqual([]);
});

test('a file over the limit is refused unread, and one removed while it is read stays away', async () => {
  const asked = serve({});
  const tray = new Tray();
  tray.addFiles([new File([new Uint8Array(25 * 2 ** 20 + 1)], 'huge.txt')]);
  await expect.poll(() => tray.refusals[0]?.problem.message).toContain('huge.txt is too large');
  expect(asked).not.toHaveBeenCalled();

  const loading = tray.load('slow', () => Promise.resolve([file('slow')]));
  expect(tray.busy).toBe(true);
  tray.remove(tray.items);
  await loading;
  expect(tray.items).toEqual([]);
});

test('quick changes of options build on each other, keep the other fields, and skip one that failed', async () => {
  const set_chat_options = vi.fn().mockRejectedValueOnce(problem).mockResolvedValue(null);
  const asked = serve({ set_chat_options });
  const options = new Options('chat');
  options.adopt(stored);
  await Promise.allSettled(
    ['a', 'b', 'c'].map((name) => options.change(({ tools_off }) => ({ tools_off: [...tools_off, name] }))),
  );
  expect(asked).toHaveBeenLastCalledWith('set_chat_options', {
    chat: 'chat',
    options: { ...stored, tools_off: ['b', 'c'] },
  });
});

test.each([
  ['see @me', '@me'],
  ['@', '@'],
  ['anna@example.com', undefined],
  ['@anna says', undefined],
  ['/rich:plan dish=soup', undefined],
])('%j offers to finish %j', (draft, typed) => {
  expect(findTrigger(draft, draft.length)?.typed).toBe(typed);
});

test('a template asks for each part once, and encodes as its operators say', () => {
  const template = 'repo://{owner}/{+path}{/more*}{?ref,owner}';
  expect(templateParts(template).map(({ name, required }) => name + (required ? '!' : ''))).toEqual([
    'owner!',
    'path!',
    'more!',
    'ref',
  ]);
  expect(fillTemplate(template, { owner: 'a/b', path: 'x/y z', more: 'm/n' })).toBe(
    'repo://a%2Fb/x/y%20z/m/n?owner=a%2Fb',
  );
});

test('the composer attaches a resource and a pasted file, and fills in a prompt', async () => {
  // jsdom lays nothing out, and so has no scrolling.
  Element.prototype.scrollIntoView = vi.fn();
  const menu: ServerResource = {
    server: 'rich',
    uri: 'notes://menu',
    title: 'Menu',
    description: '',
    mime_type: null,
    is_template: false,
  };
  const plan: ServerPrompt = {
    server: 'rich',
    name: 'plan',
    title: 'Plan',
    description: '',
    arguments: [
      { name: 'dish', description: '', required: true },
      { name: 'guests', description: '', required: false },
    ],
  };
  const asked = serve({
    list_commands: () => [],
    list_resources: () => ({ items: [menu], problems: [] }),
    list_prompts: () => ({ items: [plan], problems: [] }),
    attach_resource: () => [file('menu')],
    read_attachments: () => [file('pasted')],
    get_prompt: () => ({ text: 'Plan stew.', attachments: [file('pantry')], options: null }),
  });
  const [unsent, onsend] = [new Unsent(null), vi.fn()];
  const children = createRawSnippet(() => ({ render: () => '<span></span>' }));
  render(ChatComposer, { unsent, placeholder: '', running: false, sending: false, onsend, onstop: vi.fn(), children });
  const input = screen.getByRole('textbox', { name: 'Message' });
  const type = (value: string) => fireEvent.input(input, { target: { value } });
  const enter = () => fireEvent.keyDown(input, { key: 'Enter' });

  await type('Lunch? @me');
  await screen.findByRole('option', { name: /^Menu/ });
  await enter();
  await screen.findByRole('button', { name: 'Remove menu' });
  expect(unsent.text).toBe('Lunch? ');
  expect(onsend).not.toHaveBeenCalled();
  await type('Thanks @anna');
  await enter();
  expect(onsend).toHaveBeenCalledOnce();

  await fireEvent.paste(input, { clipboardData: { types: ['Files'], files: [new File(['Leeks'], 'pasted')] } });
  await screen.findByText('pasted');
  await expect.poll(() => asked).toHaveBeenCalledWith('read_attachments', { name: 'pasted', data: btoa('Leeks') });

  await type('/pl');
  await enter();
  await fireEvent.input(await screen.findByLabelText('dish (required)'), { target: { value: 'stew' } });
  await fireEvent.click(screen.getByRole('button', { name: 'Use prompt' }));
  await expect.poll(() => unsent.text).toBe('Plan stew.');
  expect(asked).toHaveBeenCalledWith('get_prompt', { server: 'rich', name: 'plan', arguments: { dish: 'stew' } });
  expect(unsent.tray.attachments.map(({ name }) => name)).toEqual(['menu', 'pasted', 'pantry']);
});
