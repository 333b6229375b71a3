import type { Backup } from '../api/bindings';
import { request } from '../api/client';
import { announce } from '../shared/feedback/toast.svelte';

export function backupTime({ at }: Backup): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** With no backup, it starts afresh. Rust asks first. */
export async function restore(backup: string | null): Promise<void> {
  const { aside, scripts } = await request('restore_history', { backup });
  const kept = aside ? ['The earlier history is kept with the backups in Settings.'] : [];
  announce({
    title: backup ? 'The backup is restored.' : 'Your history starts afresh.',
    detail: [...kept, ...scripts].join(' ') || undefined,
  });
}
