import type Katex from 'katex';
import { attempt } from '../shared/feedback/toast.svelte';

let loaded = $state.raw<typeof Katex>();
let requested = false;

/** None until it has loaded, which the first call starts. */
export function katex(): typeof Katex | undefined {
  if (!requested) {
    requested = true;
    attempt(async () => {
      const [module] = await Promise.all([import('katex'), import('katex/dist/katex.min.css')]);
      loaded = module.default;
    });
  }
  return loaded;
}
