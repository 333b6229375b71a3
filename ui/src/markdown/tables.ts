import type { MarkdownIt, StateCore, Token } from 'markdown-it';
import { INLINE_MATHS } from './maths';

/** Stands in for a pipe that ends no cell. The parser has taken every real one out of the text by then. */
const HIDDEN = '\0';

const RULER = /^(?=.*\|)(?=.*-)[\s>]*[-:|][-:|\s]*$/;
const MARGIN = /^(?:[\s>]|(?:[-+*]|\d+[.)])\s(?=\s*\|))*/;
const PIPE = /(?<!\\)\|/g;
const BREAK = /<br\s*\/?>/i;

const CODE = /(?<![`\\])(?<ticks>`+)(?!`).*?(?<!`)\k<ticks>(?!`)/;
const LINK = /\[[^[\]]*\]\([^\s()]*\)/;
const SPANS = new RegExp([CODE, ...INLINE_MATHS, LINK].map(({ source }) => source).join('|'), 'gu');

/** A pipe next to a span's delimiter may be a border after all, as in `| $$ | $$ |` and `|5$|10$|`. */
const DOUBTFUL = /^[`$]+\s*\||\|\s*[`$]+$/;
const VERY_DOUBTFUL = /^[`$]+\s+\||\|\s+[`$]+$/;

const hide = (text: string) => text.replaceAll('|', HIDDEN);
const doubt = (span: string) => Number(DOUBTFUL.test(span)) + Number(VERY_DOUBTFUL.test(span));
const cellCount = (row: string) =>
  row
    .trim()
    .replace(/^\|/, '')
    .replace(/(?<!\\)\|$/, '')
    .split(PIPE).length;

/** Hides the pipes within code, maths and links. Doubtful ones are hidden only while the row has too many cells. */
function hideInSpans(row: string, columns: number): string {
  const spans = [...row.matchAll(SPANS)].filter(([span]) => span.search(PIPE) >= 0);
  for (const { 0: span, index } of spans.sort(([a], [b]) => doubt(a) - doubt(b))) {
    if (doubt(span) > 0 && cellCount(row) <= columns) break;
    row = row.slice(0, index) + hide(span) + row.slice(index + span.length);
  }
  return row;
}

/** In a row that is still arriving, code that has not been closed yet runs to the end. */
function hideInOpenCode(row: string): string {
  if (!row.startsWith('|') || row.trimEnd().endsWith('|')) return row;
  const start = row.replace(SPANS, (span) => ' '.repeat(span.length)).search(/(?<!\\)`+[^`\s|]/);
  return start < 0 ? row : row.slice(0, start) + hide(row.slice(start));
}

/** The parser would drop the cells past the last column, so they join it. */
function hideSurplus(row: string, columns: number): string {
  const borders = [...row.replace(/[\s|]+$/, '').matchAll(PIPE)].filter(({ index }) => index > 0);
  for (const { index } of borders.slice(columns - 1)) row = row.slice(0, index) + HIDDEN + row.slice(index + 1);
  return row;
}

function hidePipes(state: StateCore): void {
  if (!state.src.includes('|')) return;
  const lines = state.src.split('\n');
  /** Of the table that the line is in, if any. */
  let columns = 0;
  const hidden = lines.map((line, number) => {
    if (!line.includes('|')) {
      columns = 0;
      return line;
    }
    const margin = MARGIN.exec(line)?.[0] ?? '';
    const [row, next = ''] = [line.slice(margin.length), lines[number + 1]];
    if (columns > 0) {
      const whole = hideInSpans(row, columns);
      return margin + hideSurplus(number === lines.length - 1 ? hideInOpenCode(whole) : whole, columns);
    }
    if (!RULER.test(next)) return line;
    const header = hideInSpans(row, (columns = cellCount(next.replace(MARGIN, ''))));
    if (cellCount(header) === columns) return margin + header;
    if (cellCount(row) !== columns) columns = 0;
    return line;
  });
  state.src = hidden.join('\n');
}

function showPipes({ tokens }: StateCore): void {
  for (const token of tokens) token.content = token.content.replaceAll(HIDDEN, '|');
}

/** A cell has no other way to break a line. All other HTML stays text. */
function breakLines({ tokens, Token }: StateCore): void {
  const split = (child: Token): Token[] =>
    child.content.split(BREAK).flatMap((content, index) => {
      const text = Object.assign(new Token('text', '', 0), { content, level: child.level });
      return index === 0 ? [text] : [new Token('hardbreak', 'br', 0), text];
    });
  tokens.forEach((token, index) => {
    if (!token.children || !['th_open', 'td_open'].includes(tokens[index - 1]?.type ?? '')) return;
    token.children = token.children.flatMap((child) => (child.type === 'text' ? split(child) : child));
  });
}

/** Reads tables as models write them: with bare pipes inside code and maths, and `<br>` in cells. */
export function tables(markdown: MarkdownIt): void {
  markdown.core.ruler.before('block', 'hide_pipes', hidePipes);
  markdown.core.ruler.after('block', 'show_pipes', showPipes);
  markdown.core.ruler.after('inline', 'break_lines', breakLines);
}
