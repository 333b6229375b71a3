<script lang="ts">
  import { proposedRoutine } from '../agenda/review';
  import type { CallState, Progress, ToolCall } from '../api/bindings';
  import { cardOf } from '../cards/outcome';
  import { failedStep } from '../library/run/record';
  import RunView from '../library/run/RunView.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import { count, duration } from '../shared/text/format';
  import {
    Ban,
    Check,
    CircleAlert,
    CircleQuestionMark,
    CircleSlash,
    Clock,
    Eye,
    Hand,
    type Icon,
  } from '../shared/icons';
  import Spinner from '../shared/feedback/Spinner.svelte';
  import CallArguments from './CallArguments.svelte';
  import CallProgress from './CallProgress.svelte';
  import ChangeView from './ChangeView.svelte';
  import { callTitle, isHeldBack, lineSubject, toolIcon } from './describe';
  import ToolResultView from './ToolResultView.svelte';

  const STATES: Record<CallState | 'held', { label: string; icon?: Icon }> = {
    proposed: { label: 'Queued', icon: Clock },
    waiting: { label: 'Waiting for you', icon: Hand },
    running: { label: 'Running' },
    done: { label: 'Done', icon: Check },
    held: { label: 'Rehearsed', icon: Eye },
    failed: { label: 'Failed', icon: CircleAlert },
    denied: { label: 'Denied', icon: Ban },
    cancelled: { label: 'Cancelled', icon: CircleSlash },
    unknown: { label: 'Outcome unknown', icon: CircleQuestionMark },
  };

  const { call, progress }: { call: ToolCall; progress?: Progress } = $props();
  const ToolIcon = $derived(toolIcon(call));
  const title = $derived(callTitle(call));
  const run = $derived(call.result?.run);
  const calls = $derived(run?.calls ? `${count(run.calls, 'call')} · ` : '');
  const step = $derived(run && call.state === 'failed' ? failedStep(run) : undefined);
  const stage = $derived(isHeldBack(call) ? 'held' : call.state);
  const state = $derived(STATES[stage]);
</script>

<div role="group" aria-label={title}>
  <Disclosure>
    {#snippet summary()}
      <ToolIcon size={15} />
      <span class="title truncate">{title}</span>
      {#if call.server !== null}<Badge>{call.server}</Badge>{/if}
      <span class="truncate">{proposedRoutine(call)?.when ?? call.preview?.subject ?? lineSubject(call)}</span>
      <span class={['state', stage]}>
        {#if state.icon}<state.icon size={14} />{:else}<Spinner />{/if}
        <span class={{ 'visually-hidden': stage === 'done' }}>{step ? `Failed at ${step}` : state.label}</span>
      </span>
      {#if call.duration_ms !== null}<span class="time">{calls}{duration(call.duration_ms)}</span>{/if}
    {/snippet}

    {#if !call.preview?.rows}<CallArguments {call} />{/if}
    {#if call.preview}<ChangeView preview={call.preview} />{/if}
    {#if call.result && run}
      <RunView result={call.result} {run} />
    {:else if call.result}
      <p class="caption">{call.result.is_error ? 'What went wrong' : 'Result'}</p>
      <ToolResultView result={call.result} hidesImages={cardOf(call)?.card === 'file'} />
    {/if}
  </Disclosure>
  {#if progress && call.state === 'running'}<CallProgress {progress} />{/if}
</div>

<style>
  .title {
    flex: none;
    max-width: 220px;
    color: var(--text);
    font-weight: 500;
  }

  .state {
    position: relative;
    display: flex;
    align-items: center;
    gap: 4px;
  }

  .state,
  .time,
  .caption {
    font-size: var(--text-xs);
  }

  .caption {
    margin-bottom: -6px;
    color: var(--muted);
  }

  .done {
    margin-right: -4px;
    color: var(--success);
  }

  .failed {
    color: var(--danger);
  }

  .waiting,
  .unknown {
    color: var(--warning);
  }
</style>
