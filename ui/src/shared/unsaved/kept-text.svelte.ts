import { trackUnsaved } from './unsaved.svelte';

/* eslint-disable-next-line svelte/prefer-svelte-reactivity -- it is read only when a field is made or reset */
const texts = new Map<string, string>();
trackUnsaved(() => [...texts.keys()]);

export function isTextKept(name: string): boolean {
  return texts.has(name);
}

/** For text that has been saved or given up. A field goes on showing it until its saved text changes. */
export function forgetText(name: string): void {
  texts.delete(name);
}

/** The text of a field with a Save button of its own. What is typed there outlasts the field's screen. */
export class KeptText {
  readonly #name: string;
  readonly #saved: string;
  #text: string;

  /** The name tells the field from all others, for the user too. */
  constructor(name: () => string, saved: () => string = () => '') {
    // An unchanged string ends an update here, so a change to another setting leaves the text alone.
    this.#name = $derived(name());
    this.#saved = $derived(saved());
    this.#text = $derived(texts.get(this.#name) ?? this.#saved);
  }

  get text(): string {
    return this.#text;
  }

  set text(typed: string) {
    if (typed === this.#saved) texts.delete(this.#name);
    else texts.set(this.#name, typed);
    this.#text = typed;
  }
}
