<!-- Undo and Redo for all of one reply's changes to files. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { Problem, ToolCall } from '../api/bindings';
  import { request } from '../api/client';
  import { cardOf } from '../cards/outcome';
  import Button from '../shared/controls/Button.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import { Redo, Undo, type Icon } from '../shared/icons';
  import { Detail } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import { count } from '../shared/text/format';
  import LeftAlone from './LeftAlone.svelte';
  import { thenLookAgain, watchUndo } from './watch';

  type Command = 'undo_reply' | 'redo_reply';

  interface Props {
    chat: string;
    message: number;
    /** Those that may have changed files. */
    calls: ToolCall[];
    /** A turn is under way, and holds the chat. */
    isBusy: boolean;
  }

  const { chat, message, calls, isBusy }: Props = $props();
  const changes = watchUndo(new Detail(() => request('turn_changes', { chat, message })));
  const task = new Task();
  let pressed = $state<Command>();
  let left = $state.raw<Problem[]>([]);
  let bar = $state<HTMLElement>();

  const stage = $derived(changes.value?.state ?? 'none');
  const files = $derived(count(changes.value?.files ?? 0, 'file'));
  const cardHasUndo = $derived(
    calls.length === 1 && calls.every((call) => call.parent === null && cardOf(call)?.card === 'file'),
  );
  const words = $derived(
    {
      available: cardHasUndo ? '' : `Changed ${files}`,
      undone: `Undid the changes to ${files}`,
      partial: `The changes to ${files} are partly undone`,
      expired: "These changes can't be undone any more: their saved copies are gone.",
      interrupted: '',
      none: '',
    }[stage],
  );

  async function run(command: Command) {
    [pressed, left] = [command, []];
    await task.run(async () => ({ left } = await thenLookAgain(request(command, { chat, message }))));
    await tick();
    // The pressed button has gone, and has taken the keyboard's place with it.
    if (document.activeElement === document.body) bar?.querySelector('button')?.focus({ preventScroll: true });
  }
</script>

<!-- `errand undo` may have run while the window was behind. -->
<svelte:window onfocus={changes.load} />

{#snippet button(label: string, command: Command, icon: Icon, variant?: 'quiet')}
  <Button
    small
    {variant}
    {icon}
    busy={task.busy && pressed === command}
    disabled={isBusy || task.busy}
    onclick={() => run(command)}
  >
    {label}
  </Button>
{/snippet}

{#if words || stage === 'interrupted' || changes.problem || task.problem || left.length > 0}
  <div bind:this={bar} class="stack" role="group" aria-label="This reply's changes">
    {#if stage === 'interrupted'}
      <Notice
        tone="warning"
        title="The changes to {files} stopped part of the way."
        detail="Every file is at its old place or its new one."
      >
        {#snippet actions()}
          {@render button('Finish', 'redo_reply', Redo)}
          {@render button('Go back', 'undo_reply', Undo)}
        {/snippet}
      </Notice>
    {:else if words}
      <div class="cluster hint">
        <span role="status">{words}</span>
        {#if stage === 'available' || stage === 'partial'}{@render button('Undo', 'undo_reply', Undo, 'quiet')}{/if}
        {#if stage === 'undone' || stage === 'partial'}{@render button('Redo', 'redo_reply', Redo, 'quiet')}{/if}
      </div>
    {/if}
    {#if left.length > 0}<LeftAlone {left} ondismiss={() => (left = [])} />{/if}
    {#if changes.problem}<ProblemNotice problem={changes.problem} onretry={changes.load} />{/if}
    <TaskProblem {task} />
  </div>
{/if}

<style>
  .stack {
    gap: 6px;
    margin-block: 4px 6px;
  }

  .cluster {
    gap: 4px 8px;
  }
</style>
