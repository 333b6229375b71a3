import type { Problem } from '../../api/bindings';
import { toProblem } from '../../api/client';

/** Work that the user started, with the state that its button and its error notice show. */
export class Task {
  problem = $state.raw<Problem | null>(null);
  #running = $state(0);
  #latest: (() => Promise<unknown>) | undefined;

  get busy(): boolean {
    return this.#running > 0;
  }

  /** Tells whether the work succeeded. Saying no in a native dialog is not an error to show. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    this.#latest = work;
    this.#running += 1;
    this.problem = null;
    try {
      await work();
      return true;
    } catch (error) {
      const problem = toProblem(error);
      if (problem.code !== 'declined') this.problem = problem;
      return false;
    } finally {
      this.#running -= 1;
    }
  }

  readonly retry = (): void => {
    if (this.#latest) void this.run(this.#latest);
  };
}
