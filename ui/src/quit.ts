import { quit, stay } from './api/client';
import { finishSaving } from './composer/unsent.svelte';
import { attempt } from './shared/feedback/toast.svelte';
import { discarding, listUnsaved } from './shared/unsaved/unsaved.svelte';

const saveAndQuit = () => void finishSaving().then(quit);

/** Quits once the drafts are saved. If other typed text would be lost, it asks first. */
export function askToQuit(): void {
  const unsaved = listUnsaved();
  if (unsaved.length === 0) {
    saveAndQuit();
    return;
  }
  attempt(stay);
  discarding.question = {
    title: 'Quit without saving?',
    description: `What you typed here would be lost: ${unsaved.join('; ')}.`,
    action: 'Discard and quit',
    proceed: saveAndQuit,
  };
}
