<script lang="ts">
  import { tick, untrack, type Snippet } from 'svelte';
  import type { Offered, ServerPrompt, ServerResource, SlashCommand, Usage } from '../api/bindings';
  import { clipboardImages, pastedFiles } from '../attachments/files';
  import { Tray } from '../attachments/tray.svelte';
  import type { DeferredCode } from '../shared/loading/deferred-code';
  import Deferred from '../shared/loading/Deferred.svelte';
  import { ArrowUp, Square } from '../shared/icons';
  import { isComposing, isSendKey } from '../shared/input/keyboard';
  import { attempt } from '../shared/feedback/toast.svelte';
  import { Cursor, findTrigger, type Trigger } from './completion.svelte';
  import ContextMeter from './ContextMeter.svelte';
  import MessageText from './MessageText.svelte';
  import { commandOffers, promptOffers, resourceOffers, usageAfter, type Offer } from './offers';

  interface Props {
    draft: string;
    tray?: Tray;
    placeholder?: string;
    commands?: SlashCommand[];
    prompts?: Offered<ServerPrompt>;
    resources?: Offered<ServerResource>;
    /** That of the latest reply. */
    usage?: Usage | null;
    /** A reply is under way, so a message is queued, and a button stops the reply. */
    running: boolean;
    sending: boolean;
    onsend: () => void;
    onstop: () => void;
    escapeStops?: boolean;
    /** Page Up or Page Down, while the draft has nothing to scroll. */
    onpage?: (direction: 1 | -1) => void;
    /** A list is wanted, and should be read afresh. */
    onlist?: (kind: Trigger['kind']) => void;
    onprompt?: (prompt: ServerPrompt) => void;
    onresource?: (resource: ServerResource) => void;
    /** The pickers beside the button. */
    children?: Snippet;
  }

  let {
    draft = $bindable(),
    tray = new Tray(),
    placeholder,
    commands = [],
    prompts,
    resources,
    usage,
    running,
    sending,
    onsend,
    onstop,
    escapeStops,
    onpage,
    onlist,
    onprompt,
    onresource,
    children,
  }: Props = $props();
  const listId = $props.id();
  let input = $state<HTMLTextAreaElement>();
  let caret = $state(0);
  let dismissed = $state<string | number>();

  const candidate = $derived(findTrigger(draft, caret));
  /** A dismissed `@name` stays dismissed while the rest of it is typed. */
  const identity = $derived(candidate?.kind === 'resource' ? candidate.start : candidate?.typed);
  const trigger = $derived(identity === dismissed ? undefined : candidate);
  const kind = $derived(trigger?.kind);
  const offers = $derived(trigger ? offersFor(trigger) : []);
  const cursor = new Cursor(
    () => trigger?.typed,
    () => offers,
  );
  const problems = $derived((kind === 'command' ? prompts : resources)?.problems ?? []);
  const isListing = $derived(offers.length > 0 || (trigger?.typed.length === 1 && problems.length > 0));
  const canSend = $derived((draft.trim() !== '' || tray.items.length > 0) && !tray.busy && !sending);

  $effect(() => {
    if (kind) untrack(() => onlist?.(kind));
  });

  export function focus() {
    input?.focus();
  }

  function send() {
    if (canSend) onsend();
    focus();
  }

  function stop() {
    onstop();
    focus();
  }

  function offersFor({ kind, start, typed }: Trigger): Offer[] {
    if (kind === 'command') {
      return [
        ...commandOffers(commands, typed, ({ name }) => (draft = `/${name} `)),
        ...promptOffers(prompts?.items ?? [], typed, (prompt) => onprompt?.(prompt)),
      ];
    }
    return resourceOffers(resources?.items ?? [], typed.slice(1), (resource) => {
      draft = draft.slice(0, start) + draft.slice(start + typed.length);
      caret = start;
      void tick().then(() => input?.setSelectionRange(start, start));
      onresource?.(resource);
    });
  }

  function readCaret() {
    caret = input?.selectionEnd ?? 0;
    if (identity !== dismissed) dismissed = undefined;
  }

  /** Tells whether the key was one for the list. */
  function steerList(event: KeyboardEvent): boolean {
    const { active } = cursor;
    if (event.key === 'Escape') dismissed = identity;
    else if (active && ((event.key === 'Tab' && !event.shiftKey) || (isSendKey(event) && !active.isWhole)))
      active.choose();
    else return cursor.steer(event);
    return true;
  }

  /** Tells whether the key was one for the chat above. */
  function steerChat({ key, repeat, shiftKey }: KeyboardEvent): boolean {
    const isPageKey = (key === 'PageUp' || key === 'PageDown') && !shiftKey;
    const draftFits = input && input.scrollHeight <= input.clientHeight;
    // An Escape that is still held was meant for what it has just closed.
    if (key === 'Escape' && escapeStops && running && !repeat) onstop();
    else if (isPageKey && onpage && draftFits) onpage(key === 'PageUp' ? -1 : 1);
    else return false;
    return true;
  }

  function onkeydown(event: KeyboardEvent) {
    if (isListing && !isComposing(event) && steerList(event)) {
      event.preventDefault();
    } else if (isSendKey(event)) {
      event.preventDefault();
      send();
    } else if (!isComposing(event) && steerChat(event)) {
      event.preventDefault();
    }
  }

  function onpaste(event: ClipboardEvent) {
    if (!event.clipboardData) return;
    const [target, files] = [tray, pastedFiles(event.clipboardData)];
    if (files.length > 0) {
      event.preventDefault();
      target.addFiles(files);
    } else if (event.clipboardData.getData('text/plain') === '') {
      attempt(async () => target.addFiles(await clipboardImages()));
    }
  }
</script>

<div class="composer">
  {#if kind && isListing}
    <Deferred>
      {#snippet children({ CompletionPopup }: DeferredCode)}<CompletionPopup
          id={listId}
          {kind}
          {offers}
          active={cursor.index}
          {problems}
          onretry={() => onlist?.(kind)}
        />{/snippet}
    </Deferred>
  {/if}
  {#if !tray.isEmpty}<Deferred>
      {#snippet children({ TrayView }: DeferredCode)}<TrayView {tray} onleave={focus} />{/snippet}
    </Deferred>{/if}
  <MessageText
    ghost={usageAfter(draft, commands, prompts?.items ?? [])}
    bind:element={input}
    bind:value={draft}
    aria-label="Message"
    {placeholder}
    aria-autocomplete="list"
    aria-controls={cursor.active && listId}
    aria-activedescendant={cursor.active && `${listId}-${cursor.index}`}
    oninput={readCaret}
    onkeyup={readCaret}
    onclick={readCaret}
    onfocus={() => (dismissed = undefined)}
    onblur={() => (dismissed = identity)}
    {onpaste}
    {onkeydown}
  />
  <div class="bar">
    {@render children?.()}
    <span class="gap"></span>
    {#if usage}<ContextMeter {usage} />{/if}
    {#if running}
      {#if canSend}
        <button type="button" aria-label="Queue" title="Send after this reply (Enter)" onclick={send}>
          <ArrowUp size={17} />
        </button>
      {/if}
      <button type="button" class="stop" aria-label="Stop" title="Stop" onclick={stop}>
        <Square size={12} fill="currentColor" />
      </button>
    {:else}
      <button type="button" aria-label="Send" title="Send (Enter)" disabled={!canSend} onclick={send}>
        <ArrowUp size={17} />
      </button>
    {/if}
  </div>
</div>

<style>
  .composer {
    position: relative;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-xl);
    background: var(--raised);
    /* Without a GPU, a blurred one delays the first paint. */
    box-shadow: 0 1px 0 var(--tint);
    transition: border-color var(--quick);
  }

  .composer:has(:global(textarea:focus)) {
    border-color: var(--line-focused);
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 4px 8px 8px;
  }

  .gap {
    flex: 1;
  }

  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 32px;
    height: 32px;
    border-radius: 50%;
    background: var(--accent);
    color: var(--on-accent);
    transition: background-color var(--quick);
  }

  button:hover {
    background: var(--accent-hover);
  }

  button:disabled {
    background: var(--tint-strong);
    color: var(--muted);
  }

  button + button {
    margin-left: 4px;
  }

  button.stop {
    background: var(--text);
    color: var(--page);
  }
</style>
