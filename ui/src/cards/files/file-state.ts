import { onMount } from 'svelte';
import type { FileState } from '../../api/bindings';
import { request } from '../../api/client';
import { keepFresh, Resource } from '../../shared/loading/resource.svelte';

const watched = new Set<Resource<FileState>>();

/** What a file's card can offer now, for as long as the calling component lives. */
export function watchFile(subject: () => { call: string; path: string }): Resource<FileState> {
  const file = new Resource(() => request('file_state', subject()));
  onMount(() => {
    watched.add(file);
    return () => watched.delete(file);
  });
  return keepFresh(file, 'finished', 'settings_changed');
}

/** Other cards may show the same file, so all of them look again. */
export async function undoCall(call: string): Promise<void> {
  await request('undo_call', { call });
  await Promise.all([...watched].map((file) => file.load()));
}
