import type { MarkdownIt, StateInline } from 'markdown-it';
import { blockMaths } from './block-maths';
import { BEGIN_MATHS } from './tex';

/** Pandoc's rules: no space just inside either dollar, and no digit after the second. So prices stay text. */
const DOLLARS = /\$(?![\s$])((?:\\[^]|[^\\$`])+)(?<!\s)\$(?!\d)/y;

const INLINE_FORMS = [
  { pattern: /\$\$(?!\$)((?:\\[^]|[^\\$`])+)\$\$/y, display: true },
  { pattern: DOLLARS, display: false },
  { pattern: /\\\(([^`]+?)\\\)/y, display: false },
  // Within a line, `\[1\]` and `\[sic\]` are Markdown's escaped brackets.
  { pattern: /\\\[(?![\p{L}\d\s,.]*\\\])([^`]+?)\\\]/uy, display: true },
  { pattern: new RegExp(String.raw`(${BEGIN_MATHS}[^\x60]+?\\end\{\k<environment>\})`, 'y'), display: true },
];

/** Each way to write a formula within a line. */
export const INLINE_MATHS = INLINE_FORMS.map(({ pattern }) => pattern);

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

/** Marks formulas, and leaves their TeX as text for `Formula` to draw. */
export function maths(markdown: MarkdownIt): void {
  markdown.inline.ruler.before('escape', 'maths', inlineMaths);
  markdown.block.ruler.before('fence', 'maths', blockMaths, { alt: ['paragraph', 'blockquote', 'list'] });
  for (const [type, classes] of Object.entries({ maths: 'maths', display_maths: 'maths display' })) {
    markdown.renderer.rules[type] = (tokens, index) =>
      `<span class="${classes}">${markdown.utils.escapeHtml(tokens[index]?.content ?? '')}</span>`;
  }
}
