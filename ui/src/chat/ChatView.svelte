<script lang="ts">
  import { onMount, tick, untrack, type Snippet } from 'svelte';
  import type { AppStatus } from '../api/bindings';
  import { request } from '../api/client';
  import ChatComposer from '../composer/ChatComposer.svelte';
  import { ChatModel } from '../models/chat-model.svelte';
  import ModelPicker from '../models/ModelPicker.svelte';
  import AfterFirstPaint from '../shared/loading/AfterFirstPaint.svelte';
  import type { DeferredCode } from '../shared/loading/deferred-code';
  import Deferred from '../shared/loading/Deferred.svelte';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { EyeOff, Search } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { Resource } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import { attempt, keepClear } from '../shared/feedback/toast.svelte';
  import { chatsWithViews } from '../views/presence.svelte';
  import type { Chats } from './chats.svelte';
  import NewChat from './NewChat.svelte';
  import { reveal } from './reveal.svelte';

  interface Props {
    chats: Chats;
    status: AppStatus;
    onrefresh: () => void;
    /** Never while a question is open, since Stop would throw away what is typed in its form. */
    escapeStops?: boolean;
    /** In place of the header's button. */
    actions?: Snippet;
    /** In place of a new chat's ideas. */
    empty?: Snippet;
  }

  const { chats, status, onrefresh, escapeStops = false, actions, empty }: Props = $props();
  const task = new Task();
  /** Apart from `task`, since Stop can show before a send has been answered, and Continue before Stop has. */
  const stopping = new Task();
  let dismissedWarning = $state('');
  /** With Markdown and the cards it is a third of the page's code, which a launch should not wait for. */
  const transcriptCode = new Resource(() => import('./Transcript.svelte'));
  let composer = $state<{ focus: () => void }>();
  let transcript = $state<{
    follow: () => void;
    turnPage: (direction: 1 | -1) => void;
    showMatch: (message: number | null, query: string) => void;
  }>();
  let findBar = $state<{ focus: () => void }>();
  let finding = $state(false);
  let isBehind = $state(false);

  const conversation = $derived(chats.current);
  /** Drawn with `each`, so that a view keeps its own chat to the last. With `if`, its late work would find none or the next. */
  const opened = $derived(conversation ? [conversation] : []);
  const drawn = $derived([...chatsWithViews().filter((chat) => chat !== conversation), ...opened]);
  const model = new ChatModel(
    () => conversation?.id,
    () => status.provider,
  );
  const hasModel = $derived(model.provider?.is_set_up ?? true);

  $effect(() => {
    const isNeeded = conversation !== null || chats.unsent.text !== '';
    if (isNeeded && !transcriptCode.value) void untrack(transcriptCode.load);
  });

  $effect(() => {
    const { unsent } = chats;
    untrack(() => void unsent.persist());
  });

  $effect(() => {
    if (!reveal.findRequested) return;
    reveal.findRequested = false;
    untrack(find);
  });

  $effect(() => {
    if (!reveal.composerRequested) return;
    reveal.composerRequested = false;
    void tick().then(focus);
  });

  $effect(() => {
    const wanted = reveal.message;
    if (!wanted || wanted.chat !== conversation?.id || !transcriptCode.value) return;
    reveal.message = null;
    void tick().then(() => transcript?.showMatch(wanted.message, wanted.query));
  });

  $effect(() => {
    const { listing } = chats;
    if (listing?.unread && !isBehind) untrack(() => attempt(() => request('mark_read', { chat: listing.id })));
  });

  export function focus() {
    composer?.focus();
  }

  function find() {
    finding = conversation !== null;
    void tick().then(() => findBar?.focus());
  }

  function stopFinding() {
    finding = false;
    transcript?.showMatch(null, '');
    composer?.focus();
  }

  function backToTyping() {
    transcript?.follow();
    composer?.focus();
  }

  function resume(command: 'resume' | 'resume_direct') {
    if (!conversation || task.busy) return;
    const chat = conversation.id;
    void task.run(() => request(command, { chat }));
    backToTyping();
  }

  function stop() {
    if (!conversation) return;
    const chat = conversation.id;
    void stopping.run(() => request('stop', { chat }));
    // Stop adds nothing to read, so the reader keeps their place.
    focus();
  }

  function useIdea(text: string) {
    chats.unsent.text = text;
    backToTyping();
  }

  onMount(() => {
    backToTyping();
    return chats.onVisit(() => {
      task.problem = stopping.problem = null;
      stopFinding();
      backToTyping();
    });
  });
</script>

<svelte:window onblur={() => (isBehind = true)} onfocus={() => (isBehind = false)} />

<main>
  <header class={{ ruled: conversation }} {@attach conversation && keepClear}>
    <h1 class={['truncate', { 'visually-hidden': !conversation }]} dir="auto">
      {conversation ? chats.listing?.title : 'New chat'}
    </h1>
    {#if chats.unsent.options.value?.private}
      <p class="private hint" title="It uses no memory, and the model can't find it."><EyeOff size={14} />Private</p>
    {/if}
    {#if actions}
      {@render actions()}
    {:else if conversation}
      <IconButton icon={Search} label="Find in chat" onclick={find} />
    {/if}
  </header>

  {#each opened as conversation (conversation)}
    {#if finding}
      <Deferred>
        {#snippet children({ FindBar }: DeferredCode)}<FindBar
            bind:this={findBar}
            {conversation}
            onshow={(message: number | null, query: string) => transcript?.showMatch(message, query)}
            onclose={stopFinding}
          />{/snippet}
      </Deferred>
    {/if}
  {/each}
  {#each drawn as chat (chat)}
    <div style:display={chat === conversation ? 'contents' : 'none'}>
      {#if transcriptCode.value}
        <transcriptCode.value.default
          bind:this={transcript}
          conversation={chat}
          provider={model.provider}
          onmodel={model.replace}
          onresume={() => resume('resume')}
          ondirect={() => resume('resume_direct')}
          onanswered={backToTyping}
          onforked={(fork: string) => chats.open(fork)}
        />
      {:else}<div class="loading"><Loaded resource={transcriptCode} what="the chat" /></div>{/if}
    </div>
  {/each}
  {#if !conversation && empty}
    {@render empty()}
  {:else if !conversation}
    <AfterFirstPaint><NewChat {hasModel} onchoose={useIdea} /></AfterFirstPaint>
  {/if}

  <div class="foot column stack">
    {#if status.problem}<ProblemNotice problem={status.problem} onretry={onrefresh} />{/if}
    {#if status.warning && status.warning.message !== dismissedWarning}
      {const warning = $derived(status.warning)}
      <Notice
        tone="warning"
        title={warning.message}
        detail={warning.fix}
        ondismiss={() => (dismissedWarning = warning.message)}
      />
    {/if}
    <TaskProblem {task} />
    <TaskProblem task={stopping} />
    {#each opened as conversation (conversation)}
      <Deferred>
        {#snippet children({ DueReminders, QueuedMessages, TripTray, Unanswered }: DeferredCode)}
          <DueReminders chat={conversation.id} ondone={focus} />
          <Unanswered {conversation} ondone={backToTyping} />
          <QueuedMessages {conversation} unsent={chats.unsent} ondone={backToTyping} />
          <TripTray chat={conversation.id} isBusy={conversation.isBusy} ondone={backToTyping} />
        {/snippet}
      </Deferred>
    {/each}
    <ChatComposer
      bind:this={composer}
      unsent={chats.unsent}
      placeholder={hasModel
        ? 'Ask Errand, or type / for commands'
        : 'Plain requests work with no model. Type / for commands'}
      usage={conversation?.messages.findLast(({ usage }) => usage)?.usage}
      running={conversation?.runningHere ?? false}
      sending={task.busy || stopping.busy}
      onsend={() => task.run(() => chats.send())}
      onstop={stop}
      escapeStops={escapeStops && !conversation?.questions.length}
      onpage={(direction: 1 | -1) => transcript?.turnPage(direction)}
    >
      {#if model.provider}<ModelPicker
          provider={model.provider}
          chat={conversation?.id}
          options={chats.unsent.options}
          compact
        />{/if}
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
    justify-content: space-between;
    gap: 8px;
    height: var(--bar-height);
    padding-inline: var(--gutter);
  }

  .private {
    display: flex;
    flex: none;
    align-items: center;
    gap: 5px;
    margin-left: auto;
  }

  .ruled {
    border-bottom: 1px solid var(--line);
  }

  .loading {
    flex: 1;
  }

  .foot {
    position: relative;
    gap: 8px;
    margin-top: auto;
    padding-bottom: 16px;
  }

  /* What scrolls behind the composer fades out, and is not cut off against it. */
  .foot::before {
    position: absolute;
    inset: auto var(--gutter) 100%;
    height: 14px;
    background: linear-gradient(transparent, var(--page) 80%);
    content: '';
    pointer-events: none;
  }
</style>
