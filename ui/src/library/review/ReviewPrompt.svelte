<script lang="ts">
  import type { Review } from '../../api/bindings';
  import Badge from '../../shared/feedback/Badge.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import { CircleCheck, KeyRound, Play, Zap } from '../../shared/icons';
  import Switch from '../../shared/controls/Switch.svelte';
  import { Task } from '../../shared/loading/task.svelte';
  import TaskProblem from '../../shared/feedback/TaskProblem.svelte';
  import DiffView from '../../tools/DiffView.svelte';
  import ScriptTrial from '../run/ScriptTrial.svelte';
  import { KINDS, scheduleWords } from '../words';
  import Findings from './Findings.svelte';
  import ScriptBody from './ScriptBody.svelte';
  import { revealUnseen } from './source';

  const UNASKED = 'Let it use these tools without asking';

  interface Props {
    review: Review;
    onaccept: (unasked: boolean) => Promise<unknown>;
    ondecline: () => unknown;
    /** Leads to the editor, where there is one. */
    onedit?: () => void;
  }

  const { review, onaccept, ondecline, onedit }: Props = $props();
  const { script, findings, permissions, cost, would_ask, diff } = $derived(review);
  const Glyph = $derived(KINDS[script.kind].icon);
  const hasErrors = $derived(findings.some(({ is_error }) => is_error));
  const task = new Task();
  let unasked = $derived(review.is_unasked);

  const unaskedEffect = $derived.by(() => {
    if (unasked) return 'This holds until the script changes.';
    return script.schedule ? 'Otherwise its scheduled runs are denied those calls.' : 'Otherwise it asks at each run.';
  });

  /** One review may follow another in the same place, and a double click must not accept both. */
  function accept({ detail: clicks }: MouseEvent) {
    if (clicks <= 1) void task.run(() => onaccept(unasked && would_ask));
  }
</script>

{#snippet body()}<ScriptBody {script} marked={findings.map(({ line }) => line)} />{/snippet}

<section class="prompt" aria-label="Review" data-read-from-start>
  <header>
    <span class="icon-tile"><Glyph size={17} /></span>
    <div>
      <h2 aria-live="polite">
        Keep {diff === null ? `the ${script.kind}` : 'this version of'} <code>{script.name}</code>?
      </h2>
      <p class="hint" dir="auto">{revealUnseen(script.description)}</p>
    </div>
    {#if script.schedule}<Badge>{scheduleWords(script.schedule)}</Badge>{/if}
  </header>

  <div class="band stack">
    {#if diff === null}
      {@render body()}
    {:else}
      <DiffView preview={{ subject: 'Since you last accepted it', diff: revealUnseen(diff), hash: null }} />
      <Disclosure children={body}>
        {#snippet summary()}The whole {script.kind}{/snippet}
      </Disclosure>
    {/if}
    <Findings {findings} />
  </div>

  <div class="band stack">
    <h3>What it may do</h3>
    <ul class="facts" aria-label="Permissions">
      {#each permissions as permission (permission)}<li><KeyRound size={14} />{permission}</li>{/each}
    </ul>
    <ul class="facts hint">
      <li><Zap size={14} />{cost}</li>
      {#if findings.length === 0}<li><CircleCheck size={14} />Errand's checks found no faults.</li>{/if}
    </ul>
    {#if !hasErrors}
      <Disclosure>
        {#snippet summary()}<Play size={14} />Give it a trial run{/snippet}
        <p class="hint">Nothing that it stores is kept. Any calls are real, and ask as usual.</p>
        <ScriptTrial {script} />
      </Disclosure>
    {/if}
  </div>

  <footer class="band stack">
    {#if would_ask && !hasErrors}
      <label>
        <Switch label={UNASKED} checked={unasked} onchange={(on: boolean) => (unasked = on)} />
        <span>{UNASKED}<br /><span class="hint">{unaskedEffect}</span></span>
      </label>
    {/if}
    <TaskProblem {task} />
    <div class="cluster">
      <Button variant="primary" disabled={hasErrors || task.busy} onclick={accept}>Accept</Button>
      {#if onedit}<Button disabled={task.busy} onclick={onedit}>Edit</Button>{/if}
      <span class="gap hint">{hasErrors ? 'It can be kept once its errors are mended.' : ''}</span>
      <Button disabled={task.busy} onclick={() => task.run(() => Promise.resolve(ondecline()))}>Decline</Button>
    </div>
  </footer>
</section>

<style>
  section {
    font-size: var(--text-sm);
  }

  header,
  label {
    display: flex;
    align-items: center;
    gap: 12px;
  }

  header {
    padding: 14px 16px 0;
  }

  header div,
  .gap {
    flex: 1;
    min-width: 0;
  }

  h2 {
    font-size: var(--text-md);
  }

  .band {
    gap: 4px;
    padding: 12px 16px 8px;
  }

  .band + .band {
    border-top: 1px solid var(--line);
  }

  footer.band {
    gap: 10px;
    padding-bottom: 12px;
  }

  .facts {
    display: grid;
    gap: 4px;
  }

  li {
    display: flex;
    gap: 8px;
  }

  li :global(svg) {
    height: 1.5em;
    color: var(--muted);
  }
</style>
