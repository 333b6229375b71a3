<script lang="ts">
  import { untrack } from 'svelte';
  import { request } from '../api/client';
  import IconButton from '../shared/controls/IconButton.svelte';
  import { ChevronDown, ChevronUp, Search, X } from '../shared/icons';
  import { isComposing } from '../shared/input/keyboard';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import { Resource } from '../shared/loading/resource.svelte';
  import { keepClear } from '../shared/feedback/toast.svelte';
  import type { Conversation } from './conversation.svelte';

  const MOST_HITS = 1000;

  interface Props {
    conversation: Conversation;
    onshow: (message: number | null, query: string) => void;
    onclose: () => void;
  }

  const { conversation, onshow, onclose }: Props = $props();
  let input = $state<HTMLInputElement>();
  let text = $state('');
  let current = $state<number | null>(null);

  /** The messages that match, the oldest first. */
  const found = new Resource(async () => {
    const query = text.trim();
    const hits = query
      ? await request('search', { text: query, chat: conversation.id, before: null, count: MOST_HITS })
      : [];
    return { query, messages: hits.flatMap(({ message }) => message ?? []).reverse() };
  });
  const { query, messages } = $derived(found.value ?? { query: '', messages: [] });
  const index = $derived(current === null ? -1 : messages.indexOf(current));
  const total = $derived(`${messages.length}${messages.length >= MOST_HITS ? '+' : ''}`);
  const isWriting = $derived(conversation.runningHere);

  export function focus() {
    input?.focus();
    input?.select();
  }

  // A reply that has ended may hold more matches.
  $effect(() => {
    if (!isWriting) void untrack(found.load);
  });

  function show(message: number | undefined) {
    current = message ?? null;
    onshow(current, query);
  }

  /** Typing goes only to a match that is drawn: another may be in another branch, which half a word must not switch to. */
  async function search() {
    await found.load();
    if (found.loading) return;
    const shown = conversation.shown.map(({ id }) => id);
    show(messages.findLast((id) => shown.includes(id)));
  }

  const step = (by: number) => show(messages.at(index < 0 ? -1 : (index + by) % messages.length));

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') onclose();
    else if (event.key === 'Enter' && event.target === input) step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (Escape closes it from any of its controls) -->
<div class="find" role="search" aria-label="This chat" {onkeydown} {@attach keepClear}>
  <div class="bar column">
    <Search size={15} />
    <input
      class="bare-input"
      bind:this={input}
      bind:value={text}
      aria-label="Find in this chat"
      placeholder="Find in this chat"
      dir="auto"
      oninput={search}
    />
    <span class="hint" role="status">
      {#if messages.length > 0}
        {index < 0 ? total : `${index + 1} of ${total}`}
        {messages.length === 1 ? 'message' : 'messages'}
        {#if index < 0}· press Enter{/if}
      {:else if query}No matches{/if}
    </span>
    <IconButton
      icon={ChevronUp}
      label="Previous match"
      data-repeats
      disabled={messages.length === 0}
      onclick={() => step(-1)}
    />
    <IconButton
      icon={ChevronDown}
      label="Next match"
      data-repeats
      disabled={messages.length === 0}
      onclick={() => step(1)}
    />
    <IconButton icon={X} label="Close find" onclick={onclose} />
  </div>
  {#if found.problem}<div class="column"><ProblemNotice problem={found.problem} onretry={search} /></div>{/if}
</div>

<style>
  .find {
    flex: none;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }

  .find:has(input:focus) {
    border-color: var(--line-focused);
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 2px;
    color: var(--muted);
  }

  input {
    height: 40px;
    padding-inline: 8px;
  }

  span {
    margin-inline-end: 6px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
</style>
