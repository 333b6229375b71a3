import { SvelteMap } from 'svelte/reactivity';
import { Task } from '../loading/task.svelte';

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

/** For when what an Undo would bring back may be gone for good. */
export function withdrawUndo(): void {
  if (toast.news?.undo) toast.news = null;
}

export function attempt(work: () => Promise<unknown>): void {
  const task = new Task();
  void task.run(work).then(() => {
    if (task.problem) toast.failed = task;
  });
}

const bars = new SvelteMap<Element, number>();

/** Marks a bar at the top of the window, which toasts must not cover. */
export function keepClear(bar: Element): () => void {
  // A bar that comes, goes or grows moves the others.
  const measure = () => [...bars.keys()].forEach((each) => bars.set(each, each.getBoundingClientRect().bottom));
  const observer = new ResizeObserver(() => {
    bars.set(bar, 0);
    measure();
  });
  observer.observe(bar);
  return () => {
    observer.disconnect();
    bars.delete(bar);
    requestAnimationFrame(measure);
  };
}

/** How far down the window those bars reach. */
export function barsBottom(): number {
  return Math.max(0, ...bars.values());
}
