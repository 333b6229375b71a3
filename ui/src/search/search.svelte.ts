import type { Problem, SearchHit } from '../api/bindings';
import { request, toProblem } from '../api/client';

const PAGE_SIZE = 30;

/** The most titles that Rust puts before the first page of messages. */
const FIRST_TITLES = 8;

/** The hits for what is typed. The old ones stay on show until the new ones come. */
export class Search {
  messages = $state.raw<SearchHit[]>([]);
  /** The text that the hits are for. */
  answered = $state('');
  problem = $state.raw<Problem | null>(null);
  loading = $state(false);
  /** Those that are shown, and one more if there are more. */
  #titles = $state.raw<SearchHit[]>([]);
  #titlesShown = $state(FIRST_TITLES);
  /** The last message found, if there may be older ones. */
  #before: number | null = null;
  #asked = '';
  #generation = 0;

  readonly titles = $derived(this.#titles.slice(0, this.#titlesShown));

  get hasMoreTitles(): boolean {
    return this.#titles.length > this.#titlesShown;
  }

  async find(text: string): Promise<void> {
    this.#asked = text;
    const read = async () => {
      const page = text.trim() ? await readPage(text, null) : [];
      const titles = page.filter(({ message }) => message === null);
      return { page, titles: titles.length < FIRST_TITLES ? titles : await readTitles(text, FIRST_TITLES) };
    };
    const show = (titles: SearchHit[], page: SearchHit[]) => {
      [this.#titles, this.#titlesShown, this.messages] = [titles, FIRST_TITLES, []];
      this.#addMessages(page);
    };
    await this.#load(
      read,
      ({ titles, page }) => {
        show(titles, page);
        this.answered = text;
      },
      () => show([], []),
    );
  }

  async moreMessages(): Promise<void> {
    const before = this.#before;
    if (this.loading || before === null) return;
    await this.#load(
      () => readPage(this.answered, before),
      (page) => this.#addMessages(page),
      () => (this.#before = null),
    );
  }

  /** It goes before a page of messages that is on its way, but not before a new search. */
  async moreTitles(): Promise<void> {
    if (this.loading && this.#asked !== this.answered) return;
    const count = this.#titlesShown + PAGE_SIZE;
    await this.#load(
      () => readTitles(this.answered, count),
      (titles) => ([this.#titles, this.#titlesShown] = [titles, count]),
    );
  }

  #addMessages(page: SearchHit[]) {
    const messages = page.filter(({ message }) => message !== null);
    this.messages = [...this.messages, ...messages];
    this.#before = messages[PAGE_SIZE - 1]?.message ?? null;
  }

  /** Only the latest request's outcome is taken. */
  async #load<T>(read: () => Promise<T>, take: (found: T) => void, onfailed?: () => void) {
    const generation = ++this.#generation;
    this.loading = true;
    try {
      const found = await read();
      if (generation !== this.#generation) return;
      take(found);
      this.problem = null;
    } catch (error) {
      if (generation !== this.#generation) return;
      onfailed?.();
      this.problem = toProblem(error);
    }
    this.loading = false;
  }
}

function readPage(text: string, before: number | null): Promise<SearchHit[]> {
  return request('search', { text, chat: null, before, count: PAGE_SIZE });
}

/** With one over, which tells that there are more. They are read from the top, since a reply can change their order. */
function readTitles(text: string, count: number): Promise<SearchHit[]> {
  return request('search_titles', { text, count: count + 1 });
}
