import type { StateBlock } from 'markdown-it';
import { BEGIN_MATHS } from './tex';

/** The key in a parse's `env` for the first line of a formula that more text may yet close. */
export const OPEN_FORMULA = 'openFormula';

/** How far an opener looks for its closer, which keeps a text full of openers quick to parse. */
const MOST_LINES = 300;

const CLOSERS: Record<string, string> = { $$: '$$', '\\[': '\\]' };
const ENVIRONMENT = new RegExp(`^${BEGIN_MATHS}`);
const PUNCTUATION = /^[.,;]?$/;
const TEX_SIGN = /[\\^_=&{}]/;

/** Takes a formula's lines in turn. It gives the TeX at the last, and null if they turn out to be no formula. */
type Reader = (line: string) => string | null | undefined;

function delimited(closer: string): Reader {
  let tex: string | undefined;
  return (line) => {
    const text = tex === undefined ? line.slice(closer.length) : line;
    const close = text.indexOf(closer);
    tex = `${tex ?? ''}\n${close < 0 ? text : text.slice(0, close)}`;
    if (close < 0) return undefined;
    const after = text.slice(close + closer.length);
    return tex.trim() && PUNCTUATION.test(after) ? (tex + after).trim() : null;
  };
}

function environment(): Reader {
  const lines: string[] = [];
  let depth = 0;
  return (line) => {
    lines.push(line);
    depth += line.split('\\begin{').length - line.split('\\end{').length;
    if (depth > 0) return undefined;
    return /\\end\{[^{}]+\}[.,;]?$/.test(line) ? lines.join('\n') : null;
  };
}

/** Past a blank line, this is how an opener that was never closed is kept from taking the text after it. */
function isProse(line: string): boolean {
  if (/^(?:#|~~~)|`/.test(line)) return true;
  const bare = line.replace(/\\[a-z]+\s*\{[^{}]*\}/gi, '\\').replace(/\$\$.?$/, '');
  if (/(?<!\\)\$/.test(bare)) return true;
  return TEX_SIGN.test(bare) ? /(?:(?:^| )\p{L}{2,}){4}/u.test(bare) : /\p{L}{3}(?![\p{L}(])/u.test(bare);
}

/** A `$$` closes a formula, and opens none, if the paragraph above it has begun one. */
function endsParagraphsFormula(state: StateBlock, line: number): boolean {
  if (state.parentType !== 'paragraph' || state.line >= line) return false;
  return state.getLines(state.line, line, 0, false).split('$$').length % 2 === 0;
}

/** Taken before Markdown can read a formula's lines as a list or a heading. */
export function blockMaths(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const line = (number: number) => state.getLines(number, number + 1, state.blkIndent, false).trim();
  const opening = line(first);
  const closer = CLOSERS[opening.slice(0, 2)];
  if (!closer && !ENVIRONMENT.test(opening)) return false;
  const read = closer ? delimited(closer) : environment();
  const looksLikeTex = opening === closer || opening === '\\[' || !closer || TEX_SIGN.test(opening.slice(2));

  let [number, pastBlank] = [first, false];
  for (; number < Math.min(end, first + MOST_LINES); number++) {
    const text = line(number);
    if (!text) {
      if (!looksLikeTex || endsParagraphsFormula(state, first)) break;
      pastBlank = true;
    } else if (pastBlank && ((state.sCount[number] ?? 0) < state.blkIndent || isProse(text))) {
      break;
    }
    const tex = read(text);
    if (tex === null) break;
    if (tex === undefined) continue;
    if (silent) return true;
    state.line = number + 1;
    Object.assign(state.push('display_maths', '', 0), { content: tex, map: [first, state.line] });
    return true;
  }
  const isAtEnd = !/\S/.test(state.src.slice(state.eMarks[Math.min(number, end - 1)]));
  if (isAtEnd) state.env[OPEN_FORMULA] ??= first;
  return false;
}
