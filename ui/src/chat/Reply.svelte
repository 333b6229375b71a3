<script lang="ts">
  import type { Snippet } from 'svelte';
  import {
    DIRECT_MODE,
    type Delay,
    type JsonValue,
    type Message,
    type MessageStatus,
    type ModelChoice,
    type Progress,
    type ProviderView,
  } from '../api/bindings';
  import ScriptEventView from '../library/run/ScriptEventView.svelte';
  import Markdown from '../markdown/Markdown.svelte';
  import { openPreview } from '../preview/open';
  import Button from '../shared/controls/Button.svelte';
  import { Info, Paperclip, Zap } from '../shared/icons';
  import Notice from '../shared/feedback/Notice.svelte';
  import CallBranch from '../tools/CallBranch.svelte';
  import { CallTree } from '../tools/call-tree';
  import { changingCalls } from '../undo/changing-calls';
  import TurnUndo from '../undo/TurnUndo.svelte';
  import DelayLine from './DelayLine.svelte';
  import { replyFigures } from './figures';
  import ReasoningLine from './ReasoningLine.svelte';
  import ReplyProblem from './ReplyProblem.svelte';
  import SummaryDivider from './SummaryDivider.svelte';
  import UnknownPart from './UnknownPart.svelte';

  interface Props {
    message: Message;
    /** The id of its chat. Without one, it offers no Undo. */
    chat?: string;
    actions?: Snippet;
    /** How far its running calls have come, by their ids. */
    progress?: ReadonlyMap<string, Progress>;
    /** Given to the chat's last reply alone, since no other can go on. */
    onresume?: () => void;
    ondirect?: () => void;
    provider?: ProviderView | null;
    /** Makes another model the chat's. */
    onmodel?: (choice: ModelChoice) => Promise<void>;
    delay?: Delay | null;
    /** Runs one of its lookups again. Absent while the chat has a turn under way. */
    onrepeat?: (call: string, trip?: JsonValue) => Promise<void>;
  }

  const EARLY_ENDS: Partial<Record<MessageStatus, { title: string; detail?: string }>> = {
    stopped: { title: 'You stopped this reply.' },
    interrupted: { title: 'This reply was interrupted.', detail: 'Errand closed before it was finished.' },
    round_limit: { title: 'This reply reached its limit of tool rounds.', detail: 'Continue to give it more.' },
    output_limit: { title: 'The model reached its output limit.' },
  };

  const { message, chat, actions, progress, onresume, ondirect, provider, onmodel, delay, onrepeat }: Props = $props();
  const isBusy = $derived(!onrepeat);
  /** An error shows a moment before its turn lets go of the chat, and until then a retry would be refused. */
  const waysOn = $derived(isBusy ? {} : { onresume, ondirect });
  const direct = $derived(message.model === DIRECT_MODE);
  const running = $derived(message.status === 'running');
  const earlyEnd = $derived(EARLY_ENDS[message.status]);
  const figures = $derived(message.usage ? replyFigures(message.usage) : []);
  const facts = $derived(message.model ? [message.model, ...figures] : figures);
  const tree = $derived(new CallTree(message.parts));
  const changing = $derived(running ? [] : changingCalls(message.parts));
  const callsEnded = $derived(message.parts.every((part) => part.type !== 'tool_call' || part.result !== null));

  /** The last part, unless a resumed reply has finished thinking and goes on with its earlier text. */
  const growing = $derived.by(() => {
    const last = message.parts.at(-1);
    const goesBack = last?.type === 'notice' || (last?.type === 'reasoning' && last.duration_ms > 0);
    return goesBack ? message.parts.findLastIndex(({ type }) => type === 'text') : message.parts.length - 1;
  });

  /** Nothing else on screen shows that the turn is alive. */
  const awaitingModel = $derived.by(() => {
    const last = message.parts.at(-1);
    return running && callsEnded && !(last?.type === 'reasoning' && /\S/.test(last.text));
  });

  /** No text will follow a direct reply's card, so the chat need not scroll past its top. */
  const readFromStart = $derived(direct && callsEnded && onresume !== undefined);
</script>

<article aria-label="Errand" aria-busy={running} data-read-from-start={readFromStart || undefined}>
  {#each message.parts as part, index (index)}
    {const streaming = $derived(running && index === growing)}
    {#if tree.isNested(part)}
      <!-- Its call shows it. -->
    {:else if part.type === 'text'}
      {#if /\S/.test(part.text)}<div class="block">
          <Markdown text={part.text} {streaming} onfile={openPreview} />
        </div>{/if}
    {:else if part.type === 'reasoning'}
      {#if /\S/.test(part.text)}<ReasoningLine reasoning={part} {streaming} />{/if}
    {:else if part.type === 'tool_call'}
      <CallBranch call={part} {tree} {progress} {direct} {onrepeat} />
    {:else if part.type === 'script'}
      <ScriptEventView event={part} />
    {:else if part.type === 'attachment'}
      <p class="cluster hint"><Paperclip size={15} />{part.name}</p>
    {:else if part.type === 'notice'}
      <p class="notice hint"><Info size={15} />{part.text}</p>
    {:else if part.type === 'summary'}
      <SummaryDivider text={part.text} />
    {:else if part.type === 'unknown'}
      <div class="block"><UnknownPart data={part.data} /></div>
    {:else}
      <div class="block"><ReplyProblem problem={part} {provider} {onmodel} {...waysOn} /></div>
    {/if}
  {/each}

  {#if chat !== undefined && changing.length > 0}
    <TurnUndo {chat} message={message.id} calls={changing} {isBusy} />
  {/if}

  {#if earlyEnd}
    <div class="block">
      <Notice tone="info" {...earlyEnd}>
        {#snippet actions()}
          {#if onresume}<Button small onclick={onresume}>Continue</Button>{/if}
        {/snippet}
      </Notice>
    </div>
  {/if}

  {#if running && delay}
    <DelayLine {delay} />
  {:else if awaitingModel}
    <footer><span class="pulse" role="status" aria-label="Working"></span></footer>
  {:else if !running}
    <footer>
      {@render actions?.()}
      {#if direct}<span class="direct"><Zap size={13} />Direct mode · no model was used</span>{:else}
        <span class="facts truncate">{facts.join(' · ')}</span>
      {/if}
    </footer>
  {/if}
</article>

<style>
  .block {
    margin-block: 8px;
  }

  footer {
    display: flex;
    align-items: center;
    height: 28px;
    margin: -2px 0 0 -6px;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .notice {
    display: flex;
    gap: 8px;
    margin-block: 6px;
    overflow-wrap: anywhere;
  }

  .notice :global(svg) {
    height: 1.5em;
  }

  .facts {
    margin-left: 6px;
  }

  .direct {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-left: 7px;
  }

  .pulse {
    width: 9px;
    height: 9px;
    margin-left: 9px;
    border-radius: 50%;
    background: var(--accent-text);
    animation: pulse 900ms ease-in-out infinite alternate;
  }

  @keyframes pulse {
    to {
      opacity: 0.25;
    }
  }
</style>
