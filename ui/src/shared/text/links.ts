import { request } from '../../api/client';
import { attempt } from '../feedback/toast.svelte';

export function openLink(url: string): void {
  attempt(() => request('open_link', { url }));
}

/** The host that a link really leads to, without its `www.`. */
export function siteName(url: string): string {
  try {
    return new URL(url).host.replace(/^www\./, '');
  } catch {
    // What is not an address is shown whole, and Rust refuses to open it.
    return url;
  }
}
