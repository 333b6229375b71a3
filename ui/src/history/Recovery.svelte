<script lang="ts">
  import type { Backup, Problem } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import { backupTime, restore } from './backups';

  const { problem, onretry }: { problem: Problem; onretry: () => void } = $props();
  const newest = keepFresh(new Resource(() => request('newest_good_backup')));
  const task = new Task();

  const replace = (backup: Backup | null) => task.run(() => restore(backup?.path ?? null));
  const lookElsewhere = () => task.run(() => request('choose_backup_folder').then(newest.load));
</script>

<div class="recovery">
  <Page
    title="Your history is damaged or missing"
    description="Whatever you choose, the damaged file is kept, if there is one: Errand sets it aside, and never deletes it."
  >
    <Notice tone="warning" title={problem.message}>
      {#snippet actions()}<Button small onclick={onretry}>Try again</Button>{/snippet}
    </Notice>
    {#if task.problem}<Notice tone="danger" title={task.problem.message} detail={task.problem.fix} />{/if}
    <Card>
      <Loaded resource={newest} what="backups">
        {#snippet children(backup: Backup | null)}
          {#if backup}
            <Row title="Go back to the newest good backup" detail="It has your chats as of {backupTime(backup)}.">
              <Button variant="primary" disabled={task.busy} onclick={() => replace(backup)}>Restore…</Button>
            </Row>
          {:else}
            <Row title="No good backup was found" detail="If you keep backups somewhere else, choose their folder.">
              <Button disabled={task.busy} onclick={lookElsewhere}>Choose folder…</Button>
            </Row>
          {/if}
        {/snippet}
      </Loaded>
      <Row title="Start with an empty history" detail="Your settings and keys stay as they are.">
        <Button disabled={task.busy} onclick={() => replace(null)}>Start afresh…</Button>
      </Row>
    </Card>
  </Page>
</div>

<style>
  .recovery {
    display: grid;
    align-content: safe center;
    height: 100%;
    overflow-y: auto;
  }
</style>
