import type { ImportReport } from '../api/bindings';
import { onEvent, request } from '../api/client';
import { navigation } from '../shared/state/navigation.svelte';
import { Task } from '../shared/loading/task.svelte';

type Source = 'file' | 'folder' | 'offered';

/** The latest import. It goes on when its page is left. */
class Importing {
  readonly task = new Task();
  progress = $state.raw<{ chats: number; fraction: number } | null>(null);
  report = $state.raw<ImportReport | null>(null);

  /** Asks for a file or a folder, or takes the file that `DATABASE_URL` offers. */
  start(source: Source): void {
    navigation.openSettings('history');
    if (!this.task.busy) void this.task.run(() => this.#run(source));
  }

  async #run(source: Source) {
    this.report = null;
    const stopListening = onEvent((event) => {
      if (event.type === 'importing') this.progress = event;
    });
    try {
      this.report = await (source === 'folder'
        ? request('import_folder')
        : request('import_chats', { offered: source === 'offered' }));
    } finally {
      stopListening();
      this.progress = null;
    }
  }
}

export const importing = new Importing();
