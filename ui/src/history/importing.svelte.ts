import type { ImportReport } from '../api/bindings';
import { onEvent, request } from '../api/client';
import { navigation } from '../shared/navigation.svelte';
import { Task } from '../shared/task.svelte';

/** The latest import. It goes on when its page is left. */
class Importing {
  readonly task = new Task();
  progress = $state.raw<{ chats: number; fraction: number } | null>(null);
  report = $state.raw<ImportReport | null>(null);

  /** Takes the file that `DATABASE_URL` names if `offered`, and otherwise asks for one. */
  start(offered: boolean): void {
    navigation.openSettings('history');
    if (!this.task.busy) void this.task.run(() => this.#run(offered));
  }

  async #run(offered: boolean) {
    this.report = null;
    const stopListening = onEvent((event) => {
      if (event.type === 'importing') this.progress = event;
    });
    try {
      this.report = await request('import_chats', { offered });
    } finally {
      stopListening();
      this.progress = null;
    }
  }
}

export const importing = new Importing();
