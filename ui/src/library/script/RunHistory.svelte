<script lang="ts">
  import type { ScriptRun } from '../../api/bindings';
  import { request } from '../../api/client';
  import Badge from '../../shared/feedback/Badge.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import { Check, CircleAlert } from '../../shared/icons';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import PlainText from '../../shared/text/PlainText.svelte';
  import { Detail, keepFresh } from '../../shared/loading/resource.svelte';
  import RunRecordView from '../run/RunRecordView.svelte';
  import { dateAndTime } from '../words';

  const FIRST_RUNS = 8;

  const { name }: { name: string } = $props();
  const runs = keepFresh(new Detail(() => request('script_runs', { name })), 'scripts_changed');
  let whole = $state(false);
</script>

<section aria-label="Runs">
  <Loaded resource={runs} what="its runs">
    {#snippet children(all: ScriptRun[])}
      {#each whole ? all : all.slice(0, FIRST_RUNS) as run, index (all.length - index)}
        <Disclosure>
          {#snippet summary()}
            {#if run.succeeded}
              <Check size={14} color="var(--success)" aria-label="Succeeded" />
            {:else}
              <CircleAlert size={14} color="var(--danger)" aria-label="Failed" />
            {/if}
            <span class="when">{dateAndTime(run.at)}</span>
            {#if run.was_unattended}<Badge>Unattended</Badge>{/if}
            <span class="truncate">{run.summary}</span>
          {/snippet}
          <PlainText label={run.succeeded ? 'Result' : 'What went wrong'} text={run.summary} />
          <RunRecordView run={run.record} />
        </Disclosure>
      {:else}
        <p class="hint">It has not run yet.</p>
      {/each}
      {#if !whole && all.length > FIRST_RUNS}
        <Button small variant="quiet" onclick={() => (whole = true)}>Show older runs</Button>
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  .when {
    color: var(--text);
  }
</style>
