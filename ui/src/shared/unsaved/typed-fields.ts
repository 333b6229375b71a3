/** Tells whether the text fields of a form differ from what they first held, whatever the form is. */
export class TypedFields {
  /** A field that has left the form counts too, since a later step may still use its text. */
  readonly #originals = new Map<HTMLInputElement | HTMLTextAreaElement, string>();

  readonly onbeforeinput = ({ target }: Event): void => {
    const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    if (isField && !this.#originals.has(target)) this.#originals.set(target, target.value);
  };

  get isTouched(): boolean {
    return [...this.#originals].some(([field, original]) => field.value !== original);
  }
}
