import { Task } from './task.svelte';

/** The latest failure of work that has no place of its own to show one. */
export const toast = $state<{ failed: Task | null }>({ failed: null });

export function attempt(work: () => Promise<unknown>): void {
  const task = new Task();
  void task.run(work).then(() => {
    if (task.problem) toast.failed = task;
  });
}
