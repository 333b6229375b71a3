import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { fireEvent, render, screen } from '@testing-library/svelte';
import { afterEach, expect, test, vi } from 'vitest';
import type { SourcePreview } from '../../src/api/bindings';
import MatchesCard from '../../src/cards/files/MatchesCard.svelte';
import { queryPattern } from '../../src/cards/files/query-pattern';
import { parseFileLink } from '../../src/markdown/local-links';
import Markdown from '../../src/markdown/Markdown.svelte';
import type { FilePlace } from '../../src/preview/place';
import PreviewDialog from '../../src/preview/PreviewDialog.svelte';
import { firstLines, splitSections } from '../../src/preview/sections';
import { navigation } from '../../src/shared/state/navigation.svelte';
import ChangeView from '../../src/tools/ChangeView.svelte';

const LEASE: SourcePreview = {
  path: '/w/lease.pdf',
  name: 'lease.pdf',
  page: 1,
  pages: 3,
  sheet: null,
  sheets: [],
  picture: 'data:image/png;base64,',
  text: 'Give **notice**.',
  is_markdown: true,
  notes: [],
  can_open: true,
};

/** Answers `preview_source` as Rust would, and keeps a list of all requests. */
function serve(answer: (place: FilePlace) => unknown) {
  const asked = vi.fn<(command: string, args: unknown) => void>();
  mockIPC((_, payload) => {
    const { command, args } = payload as { command: string; args: FilePlace };
    asked(command, args);
    return command === 'preview_source' ? answer(args) : null;
  });
  return asked;
}

const press = async (name: string | RegExp) => fireEvent.click(await screen.findByRole('button', { name }));

// jsdom has none, and a card measures its content.
vi.stubGlobal(
  'ResizeObserver',
  class {
    observe = vi.fn();
    unobserve = vi.fn();
    disconnect = vi.fn();
  },
);

afterEach(clearMocks);

test.each([
  ['Papers/lease%202024.pdf#page=3', { path: 'Papers/lease 2024.pdf', page: 3 }],
  ['<Papers/lease 2024.pdf#page=3&zoom=50>', { path: 'Papers/lease 2024.pdf', page: 3 }],
  ['/home/me/a.xlsx#sheet=R&D%202026', { path: '/home/me/a.xlsx', sheet: 'R&D 2026' }],
  ['file:///home/me/契約.pdf#page=0', { path: '/home/me/契約.pdf' }],
  ['file://localhost/home/me/a.pdf', { path: '/home/me/a.pdf' }],
  ['file:///C:/Users/me/a.pdf', { path: 'C:/Users/me/a.pdf' }],
  ['~/talk.pptx#slide=2', { path: '~/talk.pptx', page: 2 }],
  ['C:\\Users\\me\\a.pdf#page=2', { path: 'C:\\Users\\me\\a.pdf', page: 2 }],
  ['C:/Users/me/a.pdf', { path: 'C:/Users/me/a.pdf' }],
  ['notes.md#plans', { path: 'notes.md' }],
  ['invoice#12.pdf', { path: 'invoice#12.pdf' }],
  ['100%.txt', { path: '100%.txt' }],
])('a link to %s leads to %j', async (address, place) => {
  const onfile = vi.fn();
  render(Markdown, { text: `[source](${address})`, onfile });
  const link = screen.getByRole('link', { name: 'source' });
  expect([link.hasAttribute('href'), link.tabIndex]).toEqual([false, 0]);
  await fireEvent.click(link);
  await fireEvent.keyDown(link, { key: 'Enter' });
  expect(onfile.mock.calls).toEqual([[place], [place]]);
});

test.each([
  'https://example.com/a.pdf#page=3',
  'mailto:a@example.com',
  'www.example.com',
  '//example.com/a.pdf',
  'file://example.com/a.pdf',
  'file:////example.com/a.pdf',
  '%5C%5Cexample.com%5Ca.pdf',
  '#page=3',
  '#top',
  '',
])('%j is no file on this computer', (address) => {
  expect(parseFileLink(address)).toBeUndefined();
});

test("a document's own relative links are plain text, and its images wait", () => {
  const markdown =
    '# Letter\n\n[a](../a.pdf) [b](file:///b.pdf) [c](https://example.com) ![d](https://example.com/d.png)';
  const { container } = render(ChangeView, { preview: { subject: 'a.docx', diff: '', hash: null, markdown } });
  screen.getByRole('heading', { name: 'Letter' });
  expect(screen.getAllByRole('link').map(({ textContent }) => textContent)).toEqual(['c']);
  expect(container.querySelector('img')).toBeNull();
});

test('a document is split at its marks, but not within code or a sentence', () => {
  const text = '[Page 1]\nSee [Page 2]\n<!-- pagebreak -->\n```\n[Page 9]\n```\n[Sheet: Costs]';
  expect(splitSections(text)).toEqual([
    { label: 'Page 1', text: 'See [Page 2]\n' },
    { label: 'New page', text: '```\n[Page 9]\n```\n' },
    { label: 'Sheet: Costs', text: '' },
  ]);
  expect([firstLines('one two\nthree', 10), firstLines('a\nlong line here', 10)]).toEqual(['one two', 'a\nlong lin']);
});

test.each([
  ['lease end', 'Please note: the lease ends, or is extended', ['lease end']],
  ['end a lease', 'A lease ends after a year', ['A', 'lease', 'end', 'a']],
  ['c++ (x', 'in C++ (x)', ['C++ (x']],
  ['契約 解除', 'この契約を解除する', ['契約', '解除']],
  ['', 'text', []],
])('a search for %j marks in %j: %j', (query, text, marked) => {
  expect(text.split(queryPattern(query)).filter((_, index) => index % 2 === 1)).toEqual(marked);
});

test('a hit opens its page, from which the others can be reached', async () => {
  const asked = serve(({ page }) => ({ ...LEASE, page }));
  const matches = [
    { name: 'lease.pdf', path: LEASE.path, page: 2, line: null, text: 'Give notice.' },
    { name: 'old.txt', line: 4, text: 'No notice.' },
  ];
  render(MatchesCard, { card: { query: 'notice', name: 'Papers', matches, truncated: false } });
  expect(screen.getAllByRole('button')).toHaveLength(1);
  await press(/^lease\.pdf, Page 2/);
  await screen.findByRole('img', { name: 'Page 2 of lease.pdf' }, { timeout: 20_000 });
  await press('Next page');
  await screen.findByRole('img', { name: 'Page 3 of lease.pdf' });
  expect(screen.getByRole('button', { name: 'Next page' })).toHaveProperty('disabled', true);
  await fireEvent.change(screen.getByRole('textbox', { name: 'Page' }), { target: { value: '-4' } });
  await screen.findByRole('img', { name: 'Page 1 of lease.pdf' });
  await press('Show as text');
  expect(screen.getByRole('group', { name: 'Preview' }).textContent).toContain('Give notice.');
  await press('Open');
  expect(asked).toHaveBeenLastCalledWith('open_file', { path: LEASE.path });
  await press('Close preview');
  expect(screen.queryByRole('dialog')).toBeNull();
});

test('a sheet is chosen, and a file that may not be opened can only be shown in its folder', async () => {
  const book = { ...LEASE, page: null, pages: null, picture: null, sheets: ['Costs', 'Plans'], can_open: false };
  serve(({ sheet }) => ({ ...book, sheet, text: `About ${sheet ?? ''}` }));
  render(PreviewDialog, { place: { path: 'a.xlsx', sheet: 'Plans' }, onclose: vi.fn() });
  await screen.findByText('About Plans');
  const chooser = screen.getByRole('combobox', { name: 'Sheet' });
  expect(chooser).toHaveProperty('value', 'Plans');
  await fireEvent.change(chooser, { target: { value: 'Costs' } });
  await screen.findByText('About Costs');
  expect(screen.queryByRole('button', { name: 'Open' })).toBeNull();
  screen.getByRole('button', { name: 'Show in folder' });
});

test('a file that is not granted says so, and the dialog makes way for Settings', async () => {
  const refusal = { code: 'not_granted', message: 'a.pdf is outside the folders.', fix: 'Grant its folder.' };
  serve(vi.fn().mockRejectedValue(refusal));
  const onclose = vi.fn();
  render(PreviewDialog, { place: { path: '/elsewhere/a.pdf' }, onclose });
  await press('Show the folders');
  expect([navigation.settingsPage, onclose.mock.calls.length]).toEqual(['general', 1]);
});
