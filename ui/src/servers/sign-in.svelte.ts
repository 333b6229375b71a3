import { SvelteMap } from 'svelte/reactivity';
import type { Problem, ServerView } from '../api/bindings';
import { request } from '../api/client';
import { Task } from '../shared/loading/task.svelte';

class SignIn {
  readonly task = new Task();
  /** Why it lasts only until Errand quits, if it does. */
  caveat = $state.raw<Problem | null>(null);
}

/** The latest attempt for each server. It outlives the page, since the wait for the browser does. */
export const signIns = new SvelteMap<string, SignIn>();

export function signIn(name: string): void {
  const attempt = new SignIn();
  signIns.set(name, attempt);
  void attempt.task.run(async () => (attempt.caveat = await request('sign_in', { name })));
}

export function needsSignIn(server: ServerView): boolean {
  return 'problem' in server && server.problem.code === 'sign_in';
}
