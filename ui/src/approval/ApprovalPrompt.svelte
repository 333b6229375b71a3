<script lang="ts">
  import { SvelteMap, SvelteSet } from 'svelte/reactivity';
  import { proposedRoutine } from '../agenda/review';
  import RoutineReview from '../agenda/RoutineReview.svelte';
  import type { ApprovalRequest, Decision } from '../api/bindings';
  import { descriptorOf } from '../api/descriptor';
  import PlanPreview from '../plans/PlanPreview.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import Badge from '../shared/feedback/Badge.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import { ShieldCheck } from '../shared/icons';
  import Switch from '../shared/controls/Switch.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import Arguments from '../tools/Arguments.svelte';
  import CallArguments from '../tools/CallArguments.svelte';
  import ChangeView from '../tools/ChangeView.svelte';
  import { toolIcon } from '../tools/describe';
  import DecisionButtons from './DecisionButtons.svelte';
  import type { Unasked, Unticked } from './selections';

  interface Props {
    calls: ApprovalRequest[];
    /** Where it notes the rows of a plan that the user unticks. */
    unticked?: Unticked;
    /** Where it notes the tools that the user lets a routine use. */
    unasked?: Unasked;
    /** Gets one decision for each call, in order. */
    onanswer: (decisions: Decision[]) => Promise<unknown>;
  }

  const OUTCOMES: Record<Decision, string> = {
    once: 'Allowed once',
    chat: 'Allowed for this chat',
    always: 'Always allowed',
    server_read_only: 'Always allowed',
    deny: 'Denied',
  };

  const { calls, unticked = new SvelteMap(), unasked = new SvelteMap(), onanswer }: Props = $props();
  const task = new Task();
  const decided = new SvelteMap<string, Decision>();
  const trustedServers = new SvelteSet<string>();
  let prompt: HTMLElement;

  const batch = $derived(calls.length > 1);
  const title = $derived.by(() => {
    if (batch) return `Allow these ${calls.length} tool calls?`;
    if (calls.some(proposedRoutine)) return 'Keep this routine?';
    return calls[0]?.preview?.rows ? 'Allow these changes?' : 'Allow this tool call?';
  });
  const open = $derived(calls.filter(({ call }) => !decided.has(call)));
  const readOnlyServers = $derived(
    new Set(calls.flatMap(({ server, read_only }) => (read_only && server ? server : []))),
  );
  const restLabel = $derived.by(() => {
    if (decided.size === 0) return calls.length === 2 ? 'Both calls' : `All ${calls.length} calls`;
    return open.length === 1 ? 'The other call' : `The other ${open.length} calls`;
  });

  /** What the buttons that answer for these calls may offer. */
  function offerFor(requests: ApprovalRequest[]) {
    const ticks = requests.flatMap(({ call, preview }) =>
      preview?.rows?.length ? preview.rows.length - (unticked.get(call)?.size ?? 0) : [],
    );
    const total = ticks.reduce((sum, ticked) => sum + ticked, 0);
    // A count would mislead if it left other calls out.
    const ticked = ticks.length === requests.length ? total : undefined;
    const allowLabel = requests.length === 1 && requests.some(proposedRoutine) ? 'Keep routine' : undefined;
    return { ticked, allowLabel, hasWarning: requests.some(({ preview }) => preview?.warning), disabled: task.busy };
  }

  function decideOne(request: ApprovalRequest, decision: Decision) {
    if (open.length === 1) {
      decideRest(decision);
    } else {
      decided.set(request.call, decision);
      // The pressed button is about to go, and would take the keyboard's place with it.
      prompt.focus({ preventScroll: true });
    }
  }

  function decideRest(decision: Decision) {
    const decisions = calls.map((request) => widen(request, decided.get(request.call) ?? decision));
    void task.run(() => onanswer(decisions));
  }

  function widen({ server, read_only }: ApprovalRequest, decision: Decision): Decision {
    const trusted = read_only && server !== null && trustedServers.has(server);
    return trusted && decision !== 'deny' ? 'server_read_only' : decision;
  }
</script>

<section bind:this={prompt} class="prompt" aria-label="Approval" tabindex="-1" data-read-from-start>
  <h2 class="prompt-title" aria-live="polite">
    <ShieldCheck />{title}
  </h2>

  {#each calls as request, index (request.call)}
    {const ToolIcon = $derived(toolIcon(request))}
    {const decision = $derived(decided.get(request.call))}
    <div class="call stack">
      <div class="cluster" title={request.description}>
        <ToolIcon size={15} />
        <h3 class="truncate">{request.title}</h3>
        {#if request.server !== null}<Badge>{request.server}</Badge>{/if}
        {#if request.read_only}<Badge>Read-only</Badge>{/if}
        {#if decision}
          <span class="outcome hint">{OUTCOMES[decision]}</span>
          <Button small variant="quiet" onclick={() => decided.delete(request.call)}>Change</Button>
        {/if}
      </div>
      {#if !decision}
        {const routine = $derived(proposedRoutine(request))}
        {#if request.preview?.warning && !routine}<Notice tone="warning" title={request.preview.warning} />{/if}
        {#if routine}
          <RoutineReview
            {...routine}
            unasked={unasked.get(request.call)}
            onchange={(names: string[]) => unasked.set(request.call, names)}
          />
        {:else if request.preview?.rows}
          <PlanPreview
            preview={request.preview}
            rows={request.preview.rows}
            leftOut={unticked.get(request.call)}
            onchange={(leftOut: ReadonlySet<number>) => unticked.set(request.call, leftOut)}
          />
        {:else if request.preview}
          <!-- The preview says all that the arguments do, and more plainly. -->
          <ChangeView preview={request.preview} />
          <Disclosure>
            {#snippet summary()}Arguments{/snippet}
            <Arguments args={request.arguments} />
          </Disclosure>
        {:else}
          <CallArguments call={request} />
          {const hint = $derived(descriptorOf(request)?.approvalHint)}
          {#if hint}<p class="hint">{hint}</p>{/if}
        {/if}
        {#if batch}
          <DecisionButtons
            label="Call {index + 1}: {request.title}"
            {...offerFor([request])}
            ondecide={(choice: Decision) => decideOne(request, choice)}
          />
        {/if}
      {/if}
    </div>
  {/each}

  <footer class="stack">
    {#each readOnlyServers as server (server)}
      {const label = $derived(`Always allow the read-only tools of ${server}`)}
      <label>
        <Switch
          {label}
          checked={trustedServers.has(server)}
          onchange={(on: boolean) => (on ? trustedServers.add(server) : trustedServers.delete(server))}
        />
        {label}
      </label>
    {/each}
    <TaskProblem {task} />
    {#if batch}<h3>{restLabel}</h3>{/if}
    <DecisionButtons main label={batch ? restLabel : 'Answer'} {...offerFor(open)} ondecide={decideRest} />
  </footer>
</section>

<style>
  section {
    font-size: var(--text-sm);
  }

  h2 {
    padding: 14px 16px 0;
  }

  .call,
  footer {
    gap: 8px;
    padding: 12px 16px;
  }

  .call + .call,
  footer {
    border-top: 1px solid var(--line);
  }

  .call :global(.well) {
    max-height: 28vh;
  }

  .call :global(.well.desk) {
    max-height: clamp(120px, 100vh - 360px, 40vh);
  }

  .outcome {
    margin-left: auto;
  }

  label {
    display: flex;
    align-items: center;
    gap: 10px;
    margin-bottom: 4px;
  }
</style>
