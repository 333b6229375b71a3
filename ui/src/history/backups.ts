import type { Backup } from '../api/bindings';
import { request } from '../api/client';
import { announce } from '../shared/toast.svelte';

export function backupTime({ at }: Backup): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** With no backup, it starts afresh. Rust asks first. */
export async function restore(backup: Backup | null): Promise<void> {
  const aside = await request('restore_backup', { backup: backup?.path ?? null });
  announce({
    title: backup ? 'The backup is restored.' : 'Your history starts afresh.',
    detail: aside ? `The earlier one is kept as ${aside}` : undefined,
  });
}
