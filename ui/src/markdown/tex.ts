import type { KatexOptions } from 'katex';

/** The environments that LaTeX sets on lines of their own. */
const DISPLAYS = 'equation|displaymath|align|alignat|flalign|eqnarray|gather|multline|split|CD';

/** The start of any environment that holds maths, as a pattern's source. Others, such as `itemize`, are text. */
export const BEGIN_MATHS = String.raw`\\begin\{(?<environment>(?:${DISPLAYS}|aligned|alignedat|gathered|d?array|d?r?cases|[pbBvV]?matrix)\*?)\}`;

const NEEDS_DISPLAY = new RegExp(String.raw`\\begin\{(?:${DISPLAYS})\*?\}`);

/** No rule or space may be larger, so that a formula can't cover the window. */
const MAX_SIZE_EM = 20;

/** KaTeX lacks these environments, so the nearest that it has stand in. */
function withKnownEnvironments(tex: string): string {
  return tex
    .replace(/(\\(?:begin|end))\{flalign(\*?)\}/g, '$1{align$2}')
    .replace(/(\\(?:begin|end))\{(?:multline|displaymath)\*?\}/g, '$1{gather*}')
    .replace(/\\begin\{eqnarray\*?\}/g, '\\begin{darray}{rcl}')
    .replace(/\\end\{eqnarray\*?\}/g, '\\end{darray}');
}

/** What to give KaTeX for a formula that was written for LaTeX. */
export function forKatex(tex: string, display: boolean): { source: string; options: KatexOptions } {
  // KaTeX has no labels either, and one would fail the whole formula.
  const macros = { '\\label': '\\@firstoftwo{}', '\\eqref': '(\\ref{#1})', '\\ref': '\\mathrm{#1}' };
  const displayMode = display || NEEDS_DISPLAY.test(tex);
  return {
    source: withKnownEnvironments(tex),
    options: { displayMode, macros, maxSize: MAX_SIZE_EM, strict: false, trust: false },
  };
}
