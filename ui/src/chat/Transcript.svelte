<script lang="ts">
  import type { Answer, ProviderView } from '../api/bindings';
  import QuestionPrompt from '../approval/QuestionPrompt.svelte';
  import Loading from '../shared/Loading.svelte';
  import Notice from '../shared/Notice.svelte';
  import ProblemNotice from '../shared/ProblemNotice.svelte';
  import type { Conversation } from './conversation.svelte';
  import Reply from './Reply.svelte';
  import UserMessage from './UserMessage.svelte';

  interface Props {
    conversation: Conversation;
    provider: ProviderView | null;
    onresume: () => void;
    ondirect: () => void;
    onanswered: () => void;
  }

  const { conversation, provider, onresume, ondirect, onanswered }: Props = $props();
  const last = $derived(conversation.messages.at(-1));
  const repeat = (call: string) => conversation.repeat(call);

  async function respond(question: string, answer: Answer) {
    await conversation.answer(question, answer);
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
        progress={conversation.progress}
        {...message === last ? { provider, delay: conversation.delay, onresume, ondirect } : {}}
        onrepeat={last?.status === 'running' ? undefined : repeat}
      />
    {/if}
  {:else}
    {#if !conversation.problem}<Loading label="Opening the chat…" />{/if}
  {/each}

  {#each conversation.questions as question (question.id)}
    <QuestionPrompt {question} onanswer={(answer: Answer) => respond(question.id, answer)} />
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
