import { Task } from './task.svelte';

interface News {
  title: string;
  detail?: string;
  undo?: () => Promise<unknown>;
}

/** The latest failure, and the latest success, of work that has no place of its own to show one. */
export const toast = $state<{ failed: Task | null; news: News | null }>({ failed: null, news: null });

export function announce(news: News): void {
  toast.news = news;
}

export function attempt(work: () => Promise<unknown>): void {
  const task = new Task();
  void task.run(work).then(() => {
    if (task.problem) toast.failed = task;
  });
}
