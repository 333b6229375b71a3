<script lang="ts">
  import type { Snippet } from 'svelte';
  import { ArrowUp, Square } from '../shared/icons';
  import { isSendKey } from './keys';

  interface Props {
    draft: string;
    /** A reply is under way, so the button stops it. */
    running: boolean;
    sending: boolean;
    onsend: () => void;
    onstop: () => void;
    /** The pickers beside the button. */
    children?: Snippet;
  }

  let { draft = $bindable(), running, sending, onsend, onstop, children }: Props = $props();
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

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) {
      event.preventDefault();
      send();
    }
  }
</script>

<div class="composer">
  <div class="text">
    <!-- An unseen copy of the text gives the box its height. -->
    <div class="copy" aria-hidden="true">{draft}&#8203;</div>
    <textarea bind:this={input} bind:value={draft} aria-label="Message" placeholder="Ask Errand…" dir="auto" {onkeydown}
    ></textarea>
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
