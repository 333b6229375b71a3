<script lang="ts">
  import type { Preferences } from '../api/bindings';
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import { Plus } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { preferences } from '../shared/state/preferences';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import Card from './Card.svelte';
  import Row from './Row.svelte';

  const task = new Task();
  const lastName = (folder: string) => folder.split(/[/\\]/).findLast(Boolean) ?? folder;
</script>

<Loaded resource={preferences} what="granted folders">
  {#snippet children({ granted_folders }: Preferences)}
    <Card label="Granted folders">
      <Row
        title="Granted folders"
        detail={granted_folders.length === 0 ? 'File tools reach only the workspace.' : 'File tools also reach these.'}
      >
        <Button small icon={Plus} disabled={task.busy} onclick={() => task.run(() => request('grant_folder'))}>
          Grant a folder
        </Button>
      </Row>
      {#each new Set(granted_folders) as folder (folder)}
        <Row title={lastName(folder)} detail={folder}>
          <Button small onclick={() => task.run(() => request('revoke_folder', { folder }))}>Revoke</Button>
        </Row>
      {/each}
    </Card>
  {/snippet}
</Loaded>
<TaskProblem {task} />
