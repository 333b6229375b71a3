/** Engines lay out nothing much taller than twice this. */
const MOST_PX = 15_000_000;

/** A change of scale moves the scrollbar's thumb from under a pointer that drags it, so it waits for an error this large. */
const MOST_ERROR = 1.5;

/** A position in the branch, and where on the screen its message starts. */
export interface Bookmark {
  position: number;
  top: number;
}

/** Where each message of a branch is: those that are drawn in `rows`, and the others in a gap above or below. */
export class RowLayout {
  readonly #above: HTMLElement;
  readonly #rows: HTMLElement;
  readonly #below: HTMLElement;
  /** The position of the first row. */
  #first = 0;
  #length = 0;
  /** The room that a message has in a gap. */
  #pitch = 1;

  constructor(above: HTMLElement, rows: HTMLElement, below: HTMLElement) {
    [this.#above, this.#rows, this.#below] = [above, rows, below];
  }

  drawn(): DOMRect {
    return this.#rows.getBoundingClientRect();
  }

  /** Gives each message in a gap about the rows' average height, which keeps the scrollbar true to the whole branch. */
  fit(first: number, length: number): void {
    const count = this.#rows.childElementCount;
    [this.#first, this.#length] = [first, length];
    const average = Math.max(1, Math.round(Math.min(this.drawn().height / (count || 1), MOST_PX / length)));
    if (Math.max(average / this.#pitch, this.#pitch / average) > MOST_ERROR) this.#pitch = average;
    this.#above.style.height = `${first * this.#pitch}px`;
    this.#below.style.height = `${Math.max(0, length - first - count) * this.#pitch}px`;
  }

  /** The first row between these heights on the screen, or with none the message that belongs at the upper one. */
  bookmark(top: number, bottom: number): Bookmark {
    const drawn = this.drawn();
    let position;
    if (drawn.top >= bottom) {
      position = this.#first + Math.floor((top - this.#above.getBoundingClientRect().bottom) / this.#pitch);
    } else if (drawn.bottom <= top) {
      const past = Math.max(0, top - this.#below.getBoundingClientRect().top);
      position = this.#first + this.#rows.childElementCount + Math.floor(past / this.#pitch);
    } else {
      position = this.#first + [...this.#rows.children].findIndex((row) => row.getBoundingClientRect().bottom > top);
    }
    position = Math.max(0, Math.min(position, this.#length - 1));
    return { position, top: this.topOf(position) };
  }

  topOf(position: number): number {
    const index = position - this.#first;
    const row = this.#rows.children[index];
    if (row) return row.getBoundingClientRect().top;
    return index < 0
      ? this.#above.getBoundingClientRect().bottom + index * this.#pitch
      : this.#below.getBoundingClientRect().top + (index - this.#rows.childElementCount) * this.#pitch;
  }
}
