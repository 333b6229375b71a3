import { clearMocks, mockIPC } from '@tauri-apps/api/mocks';
import { fireEvent, render, screen, waitFor } from '@testing-library/svelte';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { BlockParser } from '../../src/markdown/blocks';
import Markdown from '../../src/markdown/Markdown.svelte';
import { sanitize } from '../../src/markdown/sanitize';

const DOCUMENT = `# Plan\r
\r
First *paragraph*
with a second line.

1. one

2. two
   \`\`\`sh
   ls
   \`\`\`

| a | b |
|---|--:|
| 1 | 2 |

\`\`\`js
let x = 1;

let y = 2;
\`\`\`

Underlined
---

> quoted

    indented
`;

afterEach(clearMocks);

describe('parsing a stream', () => {
  test.each([1, 3, 17])('in pieces of %i gives what parsing each prefix whole does', (size) => {
    const parser = new BlockParser();
    for (let end = size; end <= DOCUMENT.length; end += size) {
      const prefix = DOCUMENT.slice(0, end);
      expect(parser.parse(prefix, true)).toEqual(new BlockParser().parse(prefix, false));
    }
  });

  test('starts again when the text is replaced', () => {
    const parser = new BlockParser();
    parser.parse(DOCUMENT, true);
    expect(parser.parse('Other', true)).toEqual([{ type: 'html', html: '<p>Other</p>\n' }]);
  });

  test('resolves a link defined later once the text is finished', () => {
    const parser = new BlockParser();
    const text = '[site]\n\na\n\nb\n\n';
    parser.parse(text, true);
    const [first] = parser.parse(`${text}[site]: https://example.com`, false);
    expect(first).toEqual({ type: 'html', html: '<p><a href="https://example.com">site</a></p>\n' });
  });
});

test('only the last block is redrawn', async () => {
  const { rerender } = render(Markdown, { text: 'One\n\nTwo\n\nThr', streaming: true });
  const earlier = [screen.getByText('One'), screen.getByText('Two')];
  await rerender({ text: 'One\n\nTwo\n\nThree' });
  await rerender({ streaming: false });
  expect(screen.getByText('Three').isConnected).toBe(true);
  expect(earlier.map((element) => element.isConnected)).toEqual([true, true]);
});

test('HTML stays text, and images and script links are not made', () => {
  const text = '<img src=x onerror="alert(1)"> ![cat](https://example.com/cat.png) [run](javascript:alert(1))';
  const { container } = render(Markdown, { text });
  expect(container.querySelector('img')).toBeNull();
  expect(container.textContent).toContain('<img src=x onerror="alert(1)">');
  expect(screen.queryAllByRole('link')).toEqual([]);
  expect(screen.getByRole('button').textContent).toContain('Load image');
});

test('the sanitiser drops what the parser should never make', () => {
  const holder = document.createElement('div');
  holder.append(sanitize('<p onclick="x()">a<script>x()</script><img src="x"><a href="javascript:x()">b</a></p>'));
  expect(holder.innerHTML).toBe('<p>a<a>b</a></p>');
});

test('prices and file names are left alone', () => {
  const text = "from $3bn to $5bn, $10-$20, awk '{print $1}', notes.md";
  const { container } = render(Markdown, { text });
  expect(container.querySelector('p')?.innerHTML).toBe(text);
});

test.each([
  ["from $3bn to $5bn, $10-$20, awk '{print $1}', $6 \\times 7$", ['6 \\times 7']],
  ['$a_1 * b_2$ and \\(c\\), $ d $, \\$e\\$, `$f$`, $5 or `g$`', ['a_1 * b_2', 'c']],
  ['see \\[1\\], then \\[x^2\\] and $$y$$', ['x^2', 'y']],
  ['So:\n$$\na\n- b\n$$\n\n- \\[\n  c\n  \\]', ['a\n- b', 'c']],
  ['$$\nunclosed\n\n```\n$x$\n```', []],
])('the formulas in %j are %j', (text, formulas) => {
  const html = new BlockParser().parse(text, false).map((block) => (block.type === 'html' ? block.html : ''));
  const marked = sanitize(html.join('')).querySelectorAll('.maths');
  expect([...marked].map(({ textContent }) => textContent)).toEqual(formulas);
});

test('a link is opened by Rust, not by the page', async () => {
  const rust = vi.fn();
  mockIPC(rust);
  render(Markdown, { text: 'See https://example.com/a' });
  const followed = await fireEvent.click(screen.getByRole('link'));
  expect(followed).toBe(false);
  expect(rust).toHaveBeenCalledWith('request', { command: 'open_link', args: { url: 'https://example.com/a' } });
});

test('code is labelled, highlighted and can be copied, inside a list too', async () => {
  const writeText = vi.fn();
  vi.stubGlobal('navigator', { clipboard: { writeText } });
  const { container } = render(Markdown, { text: '- step\n  ```js\n  const a = "<b>";\n  ```' });
  await waitFor(() => expect(container.querySelector('.hljs-keyword')?.textContent).toBe('const'), { timeout: 20_000 });
  expect(container.querySelector('figcaption')?.textContent).toContain('js');
  await fireEvent.click(screen.getByRole('button', { name: 'Copy code' }));
  expect(writeText).toHaveBeenCalledWith('const a = "<b>";');
  vi.unstubAllGlobals();
});
