<script lang="ts">
  import { onMount } from 'svelte';
  import type { AppStatus } from '../api/bindings';
  import { request } from '../api/client';
  import ChatComposer from '../composer/ChatComposer.svelte';
  import ModelPicker from '../models/ModelPicker.svelte';
  import ProblemNotice from '../shared/ProblemNotice.svelte';
  import { Task } from '../shared/task.svelte';
  import TaskProblem from '../shared/TaskProblem.svelte';
  import type { Chats } from './chats.svelte';
  import FollowingScroller from '../shared/FollowingScroller.svelte';
  import NewChat from './NewChat.svelte';
  import Transcript from './Transcript.svelte';

  interface Props {
    chats: Chats;
    status: AppStatus;
    onrefresh: () => void;
  }

  const { chats, status, onrefresh }: Props = $props();
  const task = new Task();
  let composer = $state<{ focus: () => void }>();
  let scroller = $state<{ follow: () => void }>();

  const conversation = $derived(chats.current);
  const hasModel = $derived(status.provider?.is_set_up ?? true);

  function backToTyping() {
    scroller?.follow();
    composer?.focus();
  }

  function act(command: 'resume' | 'resume_direct' | 'stop') {
    if (!conversation || task.busy) return;
    const chat = conversation.id;
    void task.run(() => request(command, { chat }));
    backToTyping();
  }

  function useIdea(text: string) {
    chats.setDraft(text);
    backToTyping();
  }

  onMount(() => {
    backToTyping();
    return chats.onVisit(() => {
      task.problem = null;
      backToTyping();
    });
  });
</script>

<main>
  <header class={{ ruled: conversation }}>
    <h1 class={['truncate', { 'visually-hidden': !conversation }]} dir="auto">
      {conversation ? chats.listing?.title : 'New chat'}
    </h1>
  </header>

  {#if conversation}
    {#key conversation}
      <FollowingScroller bind:this={scroller} label="Conversation">
        <Transcript
          {conversation}
          provider={status.provider}
          onresume={() => act('resume')}
          ondirect={() => act('resume_direct')}
          onanswered={backToTyping}
        />
      </FollowingScroller>
    {/key}
  {:else}
    <NewChat {hasModel} onchoose={useIdea} />
  {/if}

  <div class="foot column stack">
    {#if status.problem}<ProblemNotice problem={status.problem} onretry={onrefresh} />{/if}
    <TaskProblem {task} />
    <ChatComposer
      bind:this={composer}
      unsent={chats.unsent}
      placeholder={hasModel
        ? 'Ask Errand, or type / for commands'
        : 'Plain requests work with no model. Type / for commands'}
      usage={conversation?.messages.findLast(({ usage }) => usage)?.usage}
      running={conversation?.runningHere ?? false}
      sending={task.busy}
      onsend={() => task.run(() => chats.send())}
      onstop={() => act('stop')}
    >
      {#if status.provider}<ModelPicker provider={status.provider} compact />{/if}
    </ChatComposer>
  </div>
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
  }

  header {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--bar-height);
    padding-inline: var(--gutter);
  }

  .ruled {
    border-bottom: 1px solid var(--line);
  }

  .foot {
    gap: 8px;
    padding-bottom: 16px;
  }
</style>
