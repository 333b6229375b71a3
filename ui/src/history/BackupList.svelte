<script lang="ts">
  import type { Backups } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { fileSize } from '../shared/text/format';
  import { DatabaseBackup } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import { backupTime, restore } from './backups';

  const REASONS: Partial<Record<string, string>> = {
    daily: 'Daily',
    migration: 'Before an update',
    manual: 'Made by you',
    set_aside: 'Before a restore',
  };

  const list = keepFresh(new Resource(() => request('list_backups')), 'settings_changed');
  const task = new Task();

  const change = (command: 'back_up' | 'choose_backup_folder') => task.run(() => request(command).then(list.load));
</script>

<div class="cluster">
  <h2>Backups</h2>
  <Button small icon={DatabaseBackup} busy={task.busy} onclick={() => change('back_up')}>Back up now</Button>
</div>
<TaskProblem {task} />
<Loaded resource={list} what="backups">
  {#snippet children({ folder, backups }: Backups)}
    <Card label="Backups">
      <Row title="Folder" detail={folder}>
        <Button small disabled={task.busy} onclick={() => change('choose_backup_folder')}>Change…</Button>
      </Row>
      {#each backups as backup (backup.path)}
        <Row title={REASONS[backup.reason] ?? backup.reason} detail="{backupTime(backup)} · {fileSize(backup.bytes)}">
          <Button small disabled={task.busy} onclick={() => task.run(() => restore(backup.path))}>
            {backup.reason === 'set_aside' ? 'Go back…' : 'Restore…'}
          </Button>
        </Row>
      {:else}
        <EmptyState
          icon={DatabaseBackup}
          title="No backups yet"
          detail="Errand makes one each day, and keeps the latest seven."
        />
      {/each}
    </Card>
  {/snippet}
</Loaded>

<style>
  .cluster {
    justify-content: space-between;
    margin-block: 10px -4px;
  }
</style>
