<!-- A chat that was forked at one of the user's messages ends with no reply. -->
<script lang="ts">
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import type { Conversation } from './conversation.svelte';

  const { conversation, ondone }: { conversation: Conversation; ondone: () => void } = $props();
  const task = new Task();
  const last = $derived(conversation.messages.at(-1));

  async function ask() {
    await request('resume', { chat: conversation.id });
    ondone();
  }
</script>

{#if last?.role === 'user'}
  <TaskProblem {task} />
  <Notice tone="info" title="Your last message has no reply.">
    {#snippet actions()}<Button small busy={task.busy} onclick={() => task.run(ask)}>Ask for a reply</Button>{/snippet}
  </Notice>
{/if}
