<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { SlashCommand } from '../api/bindings';
  import { ArrowUp, Square } from '../shared/icons';
  import CommandList from './CommandList.svelte';
  import { Completion } from './completion.svelte';
  import { isSendKey } from './keys';

  interface Props {
    draft: string;
    placeholder?: string;
    commands?: SlashCommand[];
    /** A reply is under way, so the button stops it. */
    running: boolean;
    sending: boolean;
    onsend: () => void;
    onstop: () => void;
    /** The pickers beside the button. */
    children?: Snippet;
  }

  let { draft = $bindable(), placeholder, commands = [], running, sending, onsend, onstop, children }: Props = $props();
  const listId = $props.id();
  const completion = new Completion(
    () => draft,
    () => commands,
  );
  let input = $state<HTMLTextAreaElement>();
  const canSend = $derived(draft.trim() !== '' && !running && !sending);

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

  function complete({ name }: SlashCommand) {
    draft = `/${name} `;
  }

  /** Tells whether the key was one for the list of commands. */
  function steerCompletion(event: KeyboardEvent, active: SlashCommand): boolean {
    const isWhole = draft.toLowerCase() === `/${active.name}`;
    if (event.key === 'ArrowDown') completion.move(1);
    else if (event.key === 'ArrowUp') completion.move(-1);
    else if (event.key === 'Escape') completion.dismiss();
    else if ((event.key === 'Tab' && !event.shiftKey) || (isSendKey(event) && !isWhole)) complete(active);
    else return false;
    return true;
  }

  function onkeydown(event: KeyboardEvent) {
    if (completion.active && !event.isComposing && steerCompletion(event, completion.active)) {
      event.preventDefault();
    } else if (isSendKey(event)) {
      event.preventDefault();
      send();
    }
  }
</script>

<div class="composer">
  {#if completion.active}<CommandList
      id={listId}
      commands={completion.offered}
      active={completion.active}
      onchoose={complete}
    />{/if}
  <div class="text">
    <!-- An unseen copy of the text gives the box its height. -->
    <div class="copy" aria-hidden="true">{draft}<span class="usage">{completion.usage}</span>&#8203;</div>
    <textarea
      bind:this={input}
      bind:value={draft}
      aria-label="Message"
      {placeholder}
      aria-autocomplete="list"
      aria-controls={completion.active && listId}
      aria-activedescendant={completion.active && `${listId}-${completion.active.name}`}
      oninput={() => completion.resume()}
      onfocus={() => completion.resume()}
      onblur={() => completion.dismiss()}
      dir="auto"
      {onkeydown}></textarea>
  </div>
  <div class="bar">
    {@render children?.()}
    {#if running}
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
    box-shadow: var(--shadow-soft);
    transition: border-color var(--quick);
  }

  .composer:has(textarea:focus) {
    border-color: color-mix(in srgb, var(--accent-text) 65%, var(--line-strong));
  }

  .text {
    position: relative;
    font-size: var(--text-reading);
  }

  .copy,
  textarea {
    padding: 12px 16px 4px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .copy {
    max-height: 32vh;
    overflow: hidden;
    visibility: hidden;
  }

  .usage {
    color: var(--muted);
    visibility: visible;
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border: 0;
    outline: none;
    background: none;
    resize: none;
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 4px 8px 8px;
  }

  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 32px;
    height: 32px;
    margin-left: auto;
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

  button.stop {
    background: var(--text);
    color: var(--page);
  }
</style>
