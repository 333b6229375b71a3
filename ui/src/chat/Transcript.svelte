<script lang="ts">
  import type { Decision } from '../api/bindings';
  import { request } from '../api/client';
  import ApprovalPrompt from '../approval/ApprovalPrompt.svelte';
  import Loading from '../shared/Loading.svelte';
  import Notice from '../shared/Notice.svelte';
  import ProblemNotice from '../shared/ProblemNotice.svelte';
  import type { Conversation } from './conversation.svelte';
  import Reply from './Reply.svelte';
  import UserMessage from './UserMessage.svelte';

  interface Props {
    conversation: Conversation;
    onresume: () => void;
    ondirect: () => void;
    onanswered: () => void;
  }

  const { conversation, onresume, ondirect, onanswered }: Props = $props();
  const last = $derived(conversation.messages.at(-1));
  const repeat = (call: string) => conversation.repeat(call);

  async function answer(question: string, decisions: Decision[]) {
    await request('answer', { chat: conversation.id, question, answer: { kind: 'approval', decisions } });
    onanswered();
  }
</script>

<div class="column stack">
  {#each conversation.messages as message (message.id)}
    {#if message.role === 'user'}
      <UserMessage {message} />
    {:else}
      <Reply
        {message}
        {...message === last ? { onresume, ondirect } : {}}
        onrepeat={last?.status === 'running' ? undefined : repeat}
      />
    {/if}
  {:else}
    {#if !conversation.problem}<Loading label="Opening the chat…" />{/if}
  {/each}

  {#each conversation.questions as question (question.id)}
    <ApprovalPrompt calls={question.calls} onanswer={(decisions: Decision[]) => answer(question.id, decisions)} />
  {/each}

  {#if conversation.runningElsewhere}
    <Notice tone="info" title="Another Errand program is writing this reply." detail="It can be stopped only there." />
  {/if}
  {#if conversation.problem}<ProblemNotice problem={conversation.problem} onretry={conversation.load} />{/if}
</div>

<style>
  div {
    gap: 12px;
    padding-block: 16px;
    font-size: var(--text-reading);
  }
</style>
