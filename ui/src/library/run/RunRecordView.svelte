<script lang="ts">
  import type { RunRecord } from '../../api/bindings';
  import { Check, CircleAlert, CircleSlash } from '../../shared/icons';
  import PlainText from '../../shared/text/PlainText.svelte';
  import { runFacts } from './record';

  const { run }: { run: RunRecord } = $props();
</script>

{#if run.steps.length > 0}
  <ul class="cluster" aria-label="Steps">
    {#each run.steps as { id, begun, done, error } (id)}
      <li class={{ failed: error !== null }}>
        {#if error !== null}
          <CircleAlert size={13} aria-label="Failed" />
        {:else if done > 0}
          <span class="done"><Check size={13} aria-label="Done" /></span>
        {:else}
          <CircleSlash size={13} aria-label="Unfinished" />
        {/if}
        <span>
          {id}{#if begun > 1}{done === begun ? ` × ${done}` : ` · ${done} of ${begun}`}{/if}{#if error}: {error}{/if}
        </span>
      </li>
    {/each}
  </ul>
{/if}
{#if run.logs.length > 0}
  <p>Logs</p>
  <PlainText label="Logs" text={run.logs.join('\n')} />
{/if}
<p>{runFacts(run)}</p>

<style>
  ul {
    gap: 4px;
    font-size: var(--text-xs);
  }

  li {
    display: flex;
    align-items: center;
    gap: 5px;
    padding: 2px 8px;
    border-radius: var(--radius-sm);
    background: var(--tint);
    overflow-wrap: anywhere;
  }

  .done {
    display: flex;
    color: var(--success);
  }

  .failed {
    background: var(--danger-soft);
    color: var(--danger);
  }

  p {
    color: var(--muted);
    font-size: var(--text-xs);
  }
</style>
