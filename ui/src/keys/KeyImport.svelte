<script lang="ts">
  import type { ImportedKey } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { Upload } from '../shared/icons';
  import { inView } from '../shared/scrolling/in-view';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';

  const task = new Task();
  let report = $state.raw<ImportedKey[] | null>(null);

  const importKeys = () => task.run(async () => (report = await request('import_keys')));
</script>

<Card label="Import keys">
  <Row title="Keys in a .env file" detail="They are copied into the keychain. The file is left as it is.">
    <Button small icon={Upload} busy={task.busy} onclick={importKeys}>Import keys…</Button>
  </Row>
  {#if task.problem}
    <div {@attach inView}><TaskProblem {task} /></div>
  {:else if report}
    <div role="status" {@attach inView}>
      {#each report as { name, why_not }, index (index)}
        <p><code>{name}</code> <span class="hint">{why_not ?? 'Now in the keychain.'}</span></p>
      {:else}
        <p class="hint">The file holds no key that Errand uses.</p>
      {/each}
    </div>
  {/if}
</Card>
