<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ScriptView } from '../api/bindings';
  import Button from '../shared/controls/Button.svelte';
  import { FileX } from '../shared/icons';
  import { navigation } from '../shared/state/navigation.svelte';
  import ScriptBadges from './script/ScriptBadges.svelte';
  import ScriptControls from './script/ScriptControls.svelte';
  import { dateAndTime, KINDS } from './words';

  /** `children` are further controls. */
  const { view, children }: { view: ScriptView; children: Snippet } = $props();
  const { name, script, next_run, last_run } = $derived(view);
  const Glyph = $derived(script ? KINDS[script.kind].icon : FileX);
  const open = () => navigation.openScript(name);
</script>

<div class="row" role="group" aria-label={name}>
  <span class={['icon-tile', { idle: !view.is_enabled || view.problem }]}><Glyph size={16} /></span>
  <div class="words">
    <div class="cluster">
      <button type="button" class="truncate" onclick={open}>{name}</button>
      <ScriptBadges {view} />
    </div>
    <p class="hint truncate" dir="auto" title={script?.description}>{script?.description ?? view.path}</p>
    {#if next_run !== null || last_run}
      <p class="times">
        {#if next_run !== null}<span>Next run {dateAndTime(next_run)}</span>{/if}
        {#if last_run}
          <span class={{ failed: !last_run.succeeded }}>
            {last_run.succeeded ? 'Last run' : 'Failed'}
            {dateAndTime(last_run.at)}
          </span>
        {/if}
      </p>
    {/if}
  </div>
  {@render children()}
  {#if !script}<Button small onclick={open}>Show why</Button>{/if}
  <ScriptControls {view} />
</div>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .idle {
    background: var(--tint);
    color: var(--muted);
  }

  .words {
    position: relative;
    flex: 1;
    min-width: 0;
    margin-inline: 4px;
  }

  .cluster {
    row-gap: 0;
  }

  button {
    font-weight: 500;
  }

  /* All of the words open the script's page. */
  button::after {
    content: '';
    position: absolute;
    inset: 0;
  }

  button:hover {
    color: var(--accent-text);
    text-decoration: underline;
  }

  .times {
    display: flex;
    flex-wrap: wrap;
    gap: 0 12px;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .failed {
    color: var(--danger);
  }
</style>
