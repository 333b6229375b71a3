import type { MarkdownIt, StateBlock, StateInline } from 'markdown-it';

/** Pandoc's rules: no space just inside either dollar, and no digit after the second. So prices stay text. */
const DOLLARS = /\$(?![\s$])((?:\\[^]|[^\\$`])+)(?<!\s)\$(?!\d)/y;

const INLINE_FORMS = [
  { pattern: /\$\$(?!\$)((?:\\[^]|[^\\$`])+)\$\$/y, display: true },
  { pattern: DOLLARS, display: false },
  { pattern: /\\\(([^`]+?)\\\)/y, display: false },
  // Within a line, `\[1\]` and `\[sic\]` are Markdown's escaped brackets.
  { pattern: /\\\[(?![\p{L}\d\s,.]*\\\])([^`]+?)\\\]/uy, display: true },
];

const CLOSERS: Record<string, string> = { $$: '$$', '\\[': '\\]' };

function inlineMaths(state: StateInline, silent: boolean): boolean {
  if (!'$\\'.includes(state.src.charAt(state.pos))) return false;
  for (const { pattern, display } of INLINE_FORMS) {
    pattern.lastIndex = state.pos;
    const tex = pattern.exec(state.src)?.[1];
    if (!tex?.trim() || pattern.lastIndex > state.posMax) continue;
    if (!silent) state.push(display ? 'display_maths' : 'maths', '', 0).content = tex;
    state.pos = pattern.lastIndex;
    return true;
  }
  return false;
}

/** Taken before Markdown can read a formula's lines as a list or a heading. */
function blockMaths(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const line = (number: number) => state.getLines(number, number + 1, state.blkIndent, false).trim();
  const closer = CLOSERS[line(first).slice(0, 2)];
  if (!closer) return false;
  let source = '';
  for (let number = first; number < end && !state.isEmpty(number); number++) {
    source += `${line(number)}\n`;
    const close = source.indexOf(closer, 2);
    if (close < 0) continue;
    const tex = source.slice(2, close).trim();
    if (!tex || close + closer.length < source.length - 1) return false;
    if (silent) return true;
    state.line = number + 1;
    Object.assign(state.push('display_maths', '', 0), { content: tex, map: [first, state.line] });
    return true;
  }
  return false;
}

/** Marks formulas, and leaves their TeX as text for `Formula` to draw. */
export function maths(markdown: MarkdownIt): void {
  markdown.inline.ruler.before('escape', 'maths', inlineMaths);
  markdown.block.ruler.before('fence', 'maths', blockMaths, { alt: ['paragraph', 'blockquote', 'list'] });
  for (const [type, classes] of Object.entries({ maths: 'maths', display_maths: 'maths display' })) {
    markdown.renderer.rules[type] = (tokens, index) =>
      `<span class="${classes}">${markdown.utils.escapeHtml(tokens[index]?.content ?? '')}</span>`;
  }
}
