<script lang="ts">
  import type { Problem, Queued } from '../api/bindings';
  import { request, toProblem } from '../api/client';
  import type { Unsent } from '../composer/unsent.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { count } from '../shared/text/format';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { Clock, Pencil, X } from '../shared/icons';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import type { Conversation } from './conversation.svelte';

  const { conversation, unsent, ondone }: { conversation: Conversation; unsent: Unsent; ondone: () => void } = $props();
  let refusal = $state.raw<Problem>();
  const task = new Task();

  const remove = ({ id }: Queued) => request('unqueue_message', { chat: conversation.id, id });

  $effect(() => {
    if (conversation.isBusy) refusal = undefined;
  });

  function act(work: () => Promise<unknown>) {
    if (!task.busy) void task.run(() => work().then(ondone));
  }

  async function edit(queued: Queued) {
    const target = unsent;
    await remove(queued);
    target.prepend(queued.draft);
  }

  /** It leaves the queue first, or the end of a quick reply would send it again. If refused, it becomes the draft. */
  async function send(queued: Queued) {
    const [chat, target] = [conversation.id, unsent];
    await remove(queued);
    try {
      await request('send_draft', { chat, draft: queued.draft });
    } catch (error) {
      target.prepend(queued.draft);
      refusal = toProblem(error);
    }
  }
</script>

<TaskProblem {task} />
{#if refusal}<ProblemNotice problem={refusal} />{/if}
{#if conversation.queue.length > 0}
  <ul class="queue" aria-label="Queued messages">
    {#each conversation.queue as queued (queued.id)}
      {const { text, attachments } = $derived(queued.draft)}
      <li>
        <Clock size={14} />
        <span class="text truncate" dir="auto">{text || attachments.map(({ name }) => name).join(', ')}</span>
        {#if text && attachments.length > 0}<span>{count(attachments.length, 'attachment')}</span>{/if}
        {#if conversation.isBusy}
          <span>{queued.is_held ? 'Held' : 'Queued'}</span>
        {:else}
          {#if queued.is_held}<span>Held</span>{/if}
          <Button small onclick={() => act(() => send(queued))}>Send now</Button>
        {/if}
        <IconButton icon={Pencil} label="Edit queued message" onclick={() => act(() => edit(queued))} />
        <IconButton icon={X} label="Remove queued message" onclick={() => act(() => remove(queued))} />
      </li>
    {/each}
  </ul>
{/if}

<style>
  .queue {
    max-height: 22vh;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--panel);
  }

  li {
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 4px 6px 4px 14px;
    color: var(--muted);
    font-size: var(--text-sm);
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  span {
    margin-inline: 4px;
    white-space: nowrap;
  }

  .text {
    flex: 1;
    color: var(--text);
  }
</style>
