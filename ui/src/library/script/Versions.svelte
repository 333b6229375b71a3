<script lang="ts">
  import type { ScriptVersion, ScriptView } from '../../api/bindings';
  import { request } from '../../api/client';
  import Badge from '../../shared/feedback/Badge.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import { Undo } from '../../shared/icons';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import { Detail, keepFresh } from '../../shared/loading/resource.svelte';
  import { attempt } from '../../shared/feedback/toast.svelte';
  import { drafts } from '../editor/drafts.svelte';
  import ScriptBody from '../review/ScriptBody.svelte';
  import { dateAndTime } from '../words';

  const { view }: { view: ScriptView } = $props();
  const versions = keepFresh(new Detail(() => request('script_versions', { name: view.name })), 'scripts_changed');
</script>

<section aria-label="Versions">
  <Loaded resource={versions} what="its versions">
    {#snippet children(all: ScriptVersion[])}
      {#each all as { accepted_at, script }, index (all.length - index)}
        {const title = $derived(`Version ${all.length - index}`)}
        {const isInUse = $derived(index === 0 && !view.problem)}
        <div class="version" role="group" aria-label={title}>
          <Disclosure>
            {#snippet summary()}
              <span class="title">{title}</span>{dateAndTime(accepted_at)}
              {#if isInUse}<Badge tone="success">In use</Badge>{/if}
            {/snippet}
            <ScriptBody {script} />
          </Disclosure>
          {#if !isInUse}
            <span class="restore">
              <Button small variant="quiet" icon={Undo} onclick={() => attempt(() => drafts.review(script, view.name))}>
                Restore
              </Button>
            </span>
          {/if}
        </div>
      {:else}
        <p class="hint">None has been accepted yet.</p>
      {/each}
    {/snippet}
  </Loaded>
</section>

<style>
  .version {
    position: relative;
  }

  .title {
    color: var(--text);
  }

  .restore {
    position: absolute;
    top: 1px;
    right: 0;
  }
</style>
