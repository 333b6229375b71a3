import type { HLJSApi } from 'highlight.js';
import { attempt } from '../shared/feedback/toast.svelte';

/** Beyond this, colouring a block at every streamed piece would make typing stutter. */
const MAX_CHARACTERS = 30_000;

let highlighter = $state.raw<HLJSApi>();
let requested = false;

export function loadHighlighter(): void {
  if (requested) return;
  requested = true;
  attempt(async () => (highlighter = (await import('highlight.js/lib/common')).default));
}

/** The code as HTML, once the highlighter has loaded and if it knows the language. */
export function highlight(code: string, language: string): string | undefined {
  if (code.length > MAX_CHARACTERS || !highlighter?.getLanguage(language)) return undefined;
  return highlighter.highlight(code, { language, ignoreIllegals: true }).value;
}
