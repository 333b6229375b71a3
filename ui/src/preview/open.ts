import { mount, unmount } from 'svelte';
import { attempt } from '../shared/feedback/toast.svelte';
import type { FilePlace } from './place';

let dialog: Record<string, unknown> | undefined;

/** Shows a file in a dialog. That is mounted from here, so it outlives a message that scrolls away. */
export function openPreview(place: FilePlace): void {
  attempt(async () => {
    const { default: PreviewDialog } = await import('./PreviewDialog.svelte');
    close();
    dialog = mount(PreviewDialog, { target: document.body, props: { place, onclose: close } });
  });
}

function close() {
  if (dialog) void unmount(dialog);
  dialog = undefined;
}
