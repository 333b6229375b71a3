import type { Problem, SearchHit } from '../api/bindings';
import { request, toProblem } from '../api/client';

const PAGE_SIZE = 30;

/** The hits for what is typed. The old ones stay on show until the new ones come. */
export class Search {
  hits = $state.raw<SearchHit[]>([]);
  /** The text that `hits` are for. */
  answered = $state('');
  problem = $state.raw<Problem | null>(null);
  loading = $state(false);
  /** The last message found, if there may be older ones. */
  #before: number | null = null;
  #generation = 0;

  find(text: string): Promise<void> {
    return this.#load(text, null);
  }

  async more(): Promise<void> {
    if (!this.loading && this.#before !== null) await this.#load(this.answered, this.#before);
  }

  async #load(text: string, before: number | null) {
    const generation = ++this.#generation;
    this.loading = true;
    try {
      const page = text.trim() ? await request('search', { text, chat: null, before, count: PAGE_SIZE }) : [];
      if (generation !== this.#generation) return;
      const messages = page.flatMap(({ message }) => message ?? []);
      this.hits = before === null ? page : [...this.hits, ...page];
      this.#before = messages[PAGE_SIZE - 1] ?? null;
      this.answered = text;
      this.problem = null;
    } catch (error) {
      if (generation !== this.#generation) return;
      if (before === null) this.hits = [];
      this.#before = null;
      this.problem = toProblem(error);
    }
    this.loading = false;
  }
}
