import { onMount } from 'svelte';
import type { Event, Problem } from '../../api/bindings';
import { onEvent, toProblem } from '../../api/client';

/** A value that Rust owns. The old one stays on show while a new one loads. */
export class Resource<T> {
  value = $state.raw<T>();
  problem = $state.raw<Problem | null>(null);
  loading = $state(false);
  readonly #fetch: () => Promise<T>;
  #generation = 0;

  constructor(fetch: () => Promise<T>) {
    this.#fetch = fetch;
  }

  /** Answers may arrive out of order, so only the latest question's counts. */
  readonly load = async (): Promise<void> => {
    const generation = ++this.#generation;
    this.loading = true;
    try {
      const value = await this.#fetch();
      if (generation !== this.#generation) return;
      this.value = value;
      this.problem = null;
    } catch (error) {
      if (generation !== this.#generation) return;
      this.fail(toProblem(error));
    }
    this.loading = false;
  };

  protected fail(problem: Problem): void {
    this.problem = problem;
  }
}

/**
 * More about something that can be removed, such as a server or a chat. A reload may learn of the removal just before
 * the screen drops the whole, so it then keeps the old value and shows no error.
 */
export class Detail<T> extends Resource<T> {
  protected override fail(problem: Problem): void {
    if (problem.code !== 'not_found' || this.value === undefined) super.fail(problem);
  }
}

/** Loads a resource now, and again at each of these events for as long as the calling component lives. */
export function keepFresh<T>(resource: Resource<T>, ...staleAfter: Event['type'][]): Resource<T> {
  onMount(() => {
    void resource.load();
    return onEvent(({ type }) => {
      if (staleAfter.includes(type)) void resource.load();
    });
  });
  return resource;
}
