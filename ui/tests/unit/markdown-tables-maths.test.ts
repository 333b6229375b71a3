import { render, waitFor } from '@testing-library/svelte';
import { describe, expect, test } from 'vitest';
import { BlockParser } from '../../src/markdown/blocks';
import Markdown from '../../src/markdown/Markdown.svelte';
import { sanitize } from '../../src/markdown/sanitize';

const tex = String.raw;

function draw(text: string): DocumentFragment {
  const blocks = new BlockParser().parse(text, false);
  return sanitize(blocks.map((block) => (block.type === 'html' ? block.html : '')).join(''));
}

const cells = (text: string, kind = 'td') => [...draw(text).querySelectorAll(kind)].map(({ innerHTML }) => innerHTML);
const formulas = (text: string) => [...draw(text).querySelectorAll('.maths')].map(({ textContent }) => textContent);
const maths = (source: string) => `<span class="maths">${source}</span>`;

describe('a table', () => {
  const HEAD = '| A | B |\n|---|---|\n';

  test.each([
    ['| `ls | wc` | counts |', ['<code>ls | wc</code>', 'counts']],
    ['| `|` | `a || b` |', ['<code>|</code>', '<code>a || b</code>']],
    ['`` a`|b `` | c', ['<code>a`|b</code>', 'c']],
    ['| `a\\|b` | c \\| d |', ['<code>a|b</code>', 'c | d']],
    ['| `grep "a\\|b" | wc` | c |', ['<code>grep "a\\|b" | wc</code>', 'c']],
    ['| $|x|$ | $P(A|B)$ |', [maths('|x|'), maths('P(A|B)')]],
    [tex`| \(a | b\) | $\left| x \right|$ |`, [maths('a | b'), maths(tex`\left| x \right|`)]],
    ['| [a|b](https://example.com) | c |', ['<a href="https://example.com">a|b</a>', 'c']],
    ['| `a|b` |', ['<code>a|b</code>', '']],
    ['| a | b | c |', ['a', 'b | c']],
    ['| a | b | |', ['a', 'b']],
    ['| $5 | $10 |', ['$5', '$10']],
    ['|5$|10$|', ['5$', '10$']],
    ['| $$ | $$ |', ['$$', '$$']],
    ['| ` | ` |', ['`', '`']],
    ['| a<br>b<BR/>c | **d<br />e** |', ['a<br>\nb<br>\nc', '<strong>d<br>\ne</strong>']],
    [
      '| `<br>` \\<br> | <b>x</b><br id=a> |',
      ['<code>&lt;br&gt;</code> &lt;br&gt;', '&lt;b&gt;x&lt;/b&gt;&lt;br id=a&gt;'],
    ],
  ])('keeps the cells of %s', (row, expected) => {
    expect(cells(HEAD + row)).toEqual(expected);
  });

  test.each([
    '| `a|b` | c |\n|---|---|\n| `d|e` | f |',
    'Before\n`a|b` | c\n:-: | -\n`d|e` | f',
    '> | `a|b` | c |\n> |---|---|\n> | `d|e` | f |',
    '1. | `a|b` | c |\n   |---|---|\n   | `d|e` | f |',
  ])('is found in %j', (text) => {
    expect(cells(text, 'th, td')).toEqual(['<code>a|b</code>', 'c', '<code>d|e</code>', 'f']);
  });

  test('does not split code that is still arriving', () => {
    expect(cells(`${HEAD}| \`ls | w`)).toEqual(['`ls | w', '']);
  });

  test('is left as written in a block of code, and <br> outside one stays text', () => {
    const code = `${HEAD}| \`a|b\` | c<br> | d |\n`;
    expect(new BlockParser().parse(`\`\`\`\n${code}\`\`\`\na<br>b`, false)).toEqual([
      { type: 'code', language: '', code },
      { type: 'html', html: '<p>a&lt;br&gt;b</p>\n' },
    ]);
  });
});

describe('a formula on lines of its own', () => {
  const ALIGN = '\\begin{align}\na &= b \\\\\n\n- c &= d\n\\end{align}';
  const MATRICES = tex`\begin{pmatrix} 1 \end{pmatrix} = \begin{bmatrix} 1 \end{bmatrix}`;
  const CASES: [string, string[]][] = [
    ['$$\na = b\n\n+ c\n\n+ d\n\nabc = e\n$$', ['a = b\n\n+ c\n\n+ d\n\nabc = e']],
    ['So:\n\\[\n\nx\n\n\\]', ['x']],
    ['$$ a =\n\nb $$.', ['a =\n\nb .']],
    ['- $$\n  a\n\n  b\n  $$\n\n> $$\n> c\n>\n> d\n> $$', ['a\n\nb', 'c\n\nd']],
    [`So:\n${ALIGN}\nAfter`, [ALIGN]],
    [`$$\n${ALIGN}\n$$`, [ALIGN]],
    [MATRICES, [MATRICES]],
    [tex`So \begin{equation*}a_1 * b_2\end{equation*} holds.`, [tex`\begin{equation*}a_1 * b_2\end{equation*}`]],
    ['\\begin{itemize}\n\\item a\n\\end{itemize}\n\n`\\begin{align}a\\end{align}`', []],
    ['$$ is cheap.\n\n5\n\nOr $$', []],
    ['$$\nunclosed\n\nThis is prose.\n\n$$\nx\n$$', ['x']],
    ['So $$\na\n$$\n\n1.\n\n$$\nb\n$$', ['\na\n', 'b']],
    ['- $$\n  a\n\nb\n$$', []],
  ];

  test.each(CASES)('in %j is %j', (text, expected) => {
    expect(formulas(text)).toEqual(expected);
  });

  test.each(CASES)('in %j is read the same while it streams', (formula) => {
    const [text, parser] = [`One\n\nTwo\n\nThree\n\n${formula}\n\nFour\n\nFive\n\nSix`, new BlockParser()];
    for (let end = 1; end <= text.length; end++) {
      const prefix = text.slice(0, end);
      expect(parser.parse(prefix, true)).toEqual(new BlockParser().parse(prefix, false));
    }
  });

  test.each([
    tex`\begin{align} a &= b \label{first} \\ c &= \eqref{first} \end{align}`,
    tex`\begin{alignat*}{1} a &= b \end{alignat*}`,
    tex`\begin{gather*} a \\ b \end{gather*}`,
    tex`\begin{multline} a \\ b \end{multline}`,
    tex`\begin{eqnarray*} a &=& b \end{eqnarray*}`,
    tex`\begin{flalign} a &= b \end{flalign}`,
    tex`\begin{displaymath} a \end{displaymath}`,
    tex`\begin{cases} a & b \end{cases}`,
    tex`So $\begin{align} a &= b \end{align}$`,
  ])('%s is drawn', async (text) => {
    const { container } = render(Markdown, { text });
    await waitFor(() => expect(container.querySelectorAll('.katex-display')).toHaveLength(1), { timeout: 3000 });
  });
});
