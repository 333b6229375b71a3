// Typed text that is stored nowhere yet. A screen keeps it in memory for the user's return, and a dialog asks before it
// closes. Quitting asks about both. None of it goes to the page's storage, since any of it may hold a secret.

/** Names each piece of text that its owner holds unsaved. */
type Source = () => string[];

export interface DiscardQuestion {
  title: string;
  description: string;
  /** The label of the button that gives the text up. */
  action: string;
  proceed: () => unknown;
}

/* eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it */
const sources = new Set<Source>();

export const discarding = $state<{ question: DiscardQuestion | null }>({ question: null });

/** Returns the function that stops tracking. */
export function trackUnsaved(source: Source): () => void {
  sources.add(source);
  return () => sources.delete(source);
}

export function listUnsaved(): string[] {
  return [...sources].flatMap((source) => source());
}

/** Goes ahead at once if nothing was typed, and otherwise when the user has agreed to lose it. */
export function confirmDiscard(isTouched: boolean, proceed: () => unknown): void {
  const question = { title: 'Discard your changes?', description: 'They have not been kept anywhere.' };
  if (isTouched) discarding.question = { ...question, action: 'Discard', proceed };
  else proceed();
}
