<script lang="ts">
  import { tick, untrack } from 'svelte';
  import RoutineDialog from '../agenda/RoutineDialog.svelte';
  import type { Answer, Draft, JsonValue, Message, ModelChoice, ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import QuestionPrompt from '../approval/QuestionPrompt.svelte';
  import { cardOf } from '../cards/outcome';
  import { withStreamlitPlaces } from '../cards/streamlit/places';
  import { Gathered, offerGathering } from '../cards/trip/gathered.svelte';
  import SwitchNotice from '../search/SwitchNotice.svelte';
  import FollowingScroller from '../shared/scrolling/FollowingScroller.svelte';
  import Loading from '../shared/feedback/Loading.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import type { Scroller } from '../shared/scrolling/scroller';
  import { attempt } from '../shared/feedback/toast.svelte';
  import { offerViewChat } from '../views/presence.svelte';
  import type { Conversation } from './conversation.svelte';
  import { beginEdit, edits } from './edit.svelte';
  import { highlightMatches, matchRanges } from './highlight-matches';
  import { messageText } from './message';
  import MessageActions from './MessageActions.svelte';
  import MessageEditor from './MessageEditor.svelte';
  import Pages from './Pages.svelte';
  import Reply from './Reply.svelte';
  import UserMessage from './UserMessage.svelte';

  interface Props {
    conversation: Conversation;
    provider: ProviderView | null;
    onmodel: (choice: ModelChoice) => Promise<void>;
    onresume: () => void;
    ondirect: () => void;
    /** The user has set a reply going, or come back to where they were writing. */
    onanswered: () => void;
    onforked: (chat: string) => void;
  }

  const { conversation, provider, onmodel, onresume, ondirect, onanswered, onforked }: Props = $props();
  let scroller = $state<Scroller>();
  let pages = $state<{
    fill: () => void;
    settled: () => Promise<void>;
    holdDuring: (work: () => Promise<void>) => Promise<void>;
  }>();
  let list = $state<HTMLElement>();
  const editing = $derived(edits.get(conversation.id));
  let found = $state.raw<{ message: number | null; query: string }>();
  /** The last messages of the branch that a search has left, and of the one that it went to. */
  let switched = $state.raw<{ from: number; to: number }>();
  let routinePrompt = $state<string>();

  const chat = $derived(conversation.id);
  const last = $derived(conversation.messages.at(-1));
  const repeat = (call: string, trip?: JsonValue) => conversation.repeat(call, trip);
  const row = (message: number) => list?.querySelector(`[data-message="${message}"]`);

  offerGathering(new Gathered(untrack(() => conversation.id)));
  offerViewChat({ conversation: untrack(() => conversation), onsent: () => onanswered() });

  export function follow() {
    if (conversation.hasLater || !isInUse()) conversation.showEnd();
    scroller?.follow();
  }

  export function turnPage(direction: 1 | -1) {
    scroller?.turnPage(direction);
  }

  /** Highlights the query, and goes to the message if there is one, wherever in the chat it is. */
  export function showMatch(message: number | null, query: string) {
    const wanted = { message, query };
    found = wanted;
    if (message === null) return;
    const show = async () => {
      await reachMatch(message);
      await pages?.settled();
      const element = row(message);
      if (!element || found !== wanted) return;
      scroller?.bringIntoView(matchRanges(element, query).find((range) => range.getClientRects().length) ?? element);
    };
    attempt(() => pages?.holdDuring(show) ?? show());
  }

  /** After several switches, the way back is still to the branch that the reader had chosen. */
  async function reachMatch(message: number) {
    const before = await conversation.leaf();
    await conversation.reach(message);
    const to = last?.id;
    if (before === undefined || to === undefined || to === before || conversation.isBusy) return;
    const from = switched?.to === before ? switched.from : before;
    switched = from === to ? undefined : { from, to };
  }

  function switchBack(leaf: number) {
    attempt(async () => {
      await conversation.reach(leaf);
      dismissSwitch();
      onanswered();
    });
  }

  function dismissSwitch() {
    switched = undefined;
    list?.closest<HTMLElement>('[role=log]')?.focus({ preventScroll: true });
  }

  function showVersion(message: number) {
    const label = document.activeElement?.ariaLabel;
    attempt(async () => {
      scroller?.stopFollowing();
      await conversation.reach(message);
      await pages?.settled();
      const steps = [...(row(message)?.querySelectorAll<HTMLElement>('[aria-label="Versions"] :enabled') ?? [])];
      const step = steps.find(({ ariaLabel }) => ariaLabel === label) ?? steps[0];
      step?.focus({ preventScroll: true });
      step?.scrollIntoView({ block: 'nearest' });
    });
  }

  function startEditing(message: Message) {
    scroller?.stopFollowing();
    beginEdit(chat, message);
  }

  async function cancelEditing(message: number) {
    edits.delete(chat);
    await tick();
    row(message)?.querySelector<HTMLElement>('[aria-label="Edit and resend"]')?.focus();
  }

  async function resend(message: number, draft: Draft) {
    await request('edit_message', { chat, message, draft });
    edits.delete(conversation.id);
    onanswered();
  }

  function regenerate(message: number, model: ModelChoice | null) {
    attempt(() => request('regenerate', { chat, message, model }).then(onanswered));
  }

  /** Offers to make a routine of the request that a reply has carried out, unless that was to schedule something. */
  function routineOffer({ role, status, parent, parts }: Message): (() => void) | undefined {
    if (parts.some((part) => part.type === 'tool_call' && cardOf(part)?.card === 'job')) return undefined;
    const asked = role !== 'user' && status === 'done' && conversation.shown.find(({ id }) => id === parent);
    const prompt = asked && messageText(asked).trim();
    return prompt ? () => (routinePrompt = prompt) : undefined;
  }

  async function respond(question: string, answer: Answer) {
    await conversation.answer(question, answer);
    onanswered();
  }

  /** A page that leaves would take an editor or a selection along. */
  function isInUse(): boolean {
    return editing !== undefined || getSelection()?.isCollapsed === false;
  }
</script>

{#if switched && switched.to === last?.id}
  {const { from } = $derived(switched)}
  <SwitchNotice onback={() => switchBack(from)} ondismiss={dismissSwitch} />
{/if}

<FollowingScroller
  bind:this={scroller}
  label="Conversation"
  endsEarly={conversation.hasLater}
  onscrolled={() => pages?.fill()}
  onjump={follow}
>
  <div
    bind:this={list}
    class="list column stack"
    {@attach (root: HTMLElement) => highlightMatches(root, found?.query ?? '')}
  >
    <Pages bind:this={pages} {conversation} {scroller} {isInUse} onend={follow}>
      {#each conversation.shown as message (message.id)}
        {#snippet actions()}
          <MessageActions
            {message}
            {provider}
            versions={conversation.versions.get(message.id)}
            busy={conversation.isBusy}
            onversion={showVersion}
            onedit={() => startEditing(message)}
            onregenerate={(model: ModelChoice | null) => regenerate(message.id, model)}
            onfork={() => attempt(() => conversation.fork(message.id).then(onforked))}
            onroutine={routineOffer(message)}
          />
        {/snippet}
        <div
          class="row"
          data-message={message.id}
          aria-current={(found?.message === message.id && found.query !== '') || undefined}
        >
          {#if editing?.message === message.id}
            <MessageEditor
              edit={editing}
              busy={conversation.isBusy}
              onsend={(draft: Draft) => resend(message.id, draft)}
              oncancel={() => cancelEditing(message.id)}
            />
          {:else if message.role === 'user'}
            <UserMessage {message} {actions} />
          {:else}
            {const isLast = $derived(message.id === last?.id)}
            <Reply
              message={withStreamlitPlaces(message)}
              {chat}
              {actions}
              progress={conversation.progress}
              {...isLast ? { provider, onmodel, delay: conversation.delay, onresume, ondirect } : {}}
              onrepeat={conversation.isBusy ? undefined : repeat}
            />
          {/if}
        </div>
      {/each}
    </Pages>
    {#if conversation.shown.length === 0 && !conversation.problem}<Loading label="Opening the chat…" />{/if}

    {#each conversation.questions as question (question.id)}
      <QuestionPrompt {question} onanswer={(answer: Answer) => respond(question.id, answer)} />
    {/each}

    {#if conversation.runningElsewhere}
      <Notice
        tone="info"
        title="Another Errand program is writing this reply."
        detail="It can be stopped only there."
      />
    {/if}
    {#if conversation.problem}
      <div class="problem"><ProblemNotice problem={conversation.problem} onretry={conversation.load} /></div>
    {/if}
  </div>
</FollowingScroller>

{#if routinePrompt !== undefined}
  <RoutineDialog routine={{ text: routinePrompt }} onclose={() => (routinePrompt = undefined)} />
{/if}

<style>
  .list {
    gap: 8px;
    padding-block: 16px;
    font-size: var(--text-reading);
  }

  .row {
    display: flex;
    flex-direction: column;
    border-radius: var(--radius-sm);
  }

  .row[aria-current] {
    background: var(--panel);
    box-shadow:
      0 0 0 6px var(--panel),
      0 0 0 7px var(--line-strong);
  }

  /* A page may fail to load far from the end. */
  .problem {
    position: sticky;
    bottom: 56px;
  }

  .list :global(::highlight(match)) {
    background-color: #fbd959;
    color: #1a201f;
  }
</style>
