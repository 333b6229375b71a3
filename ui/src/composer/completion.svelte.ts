import type { Offer } from './offers';

/** What is being typed that a list could finish. */
export interface Trigger {
  kind: 'command' | 'resource';
  /** Where it starts in the draft. */
  start: number;
  /** With its `/` or `@`. */
  typed: string;
}

export function findTrigger(draft: string, caret: number): Trigger | undefined {
  if (/^\/\S*$/.test(draft)) return { kind: 'command', start: 0, typed: draft };
  const before = draft.slice(0, caret);
  const start = before.lastIndexOf('@');
  const typed = before.slice(start);
  const isWord = start >= 0 && !/\S/.test(before.charAt(start - 1) + draft.charAt(caret)) && !/\s/.test(typed);
  return isWord ? { kind: 'resource', start, typed } : undefined;
}

/** Which line of a list the keyboard is on. */
export class Cursor {
  readonly #search: () => string | undefined;
  readonly #offers: () => Offer[];

  /** Remembered with its search, so that typing resets it. */
  #moved = $state<{ search?: string; index: number }>({ index: 0 });

  constructor(search: () => string | undefined, offers: () => Offer[]) {
    this.#search = search;
    this.#offers = offers;
  }

  get index(): number {
    const { search, index } = this.#moved;
    return search === this.#search() && index < this.#offers().length ? index : 0;
  }

  get active(): Offer | undefined {
    return this.#offers()[this.index];
  }

  /** Tells whether the key was one that moves it. */
  steer({ key }: KeyboardEvent): boolean {
    const { length } = this.#offers();
    if (length === 0 || (key !== 'ArrowDown' && key !== 'ArrowUp')) return false;
    this.#moved = { search: this.#search(), index: (this.index + (key === 'ArrowDown' ? 1 : -1) + length) % length };
    return true;
  }
}
