<script lang="ts">
  import { untrack } from 'svelte';
  import type { Draft, Message } from '../api/bindings';
  import { Tray } from '../attachments/tray.svelte';
  import TrayView from '../attachments/TrayView.svelte';
  import { isComposing, isSendKey } from '../composer/keys';
  import Button from '../shared/Button.svelte';
  import { Task } from '../shared/task.svelte';
  import TaskProblem from '../shared/TaskProblem.svelte';
  import { messageText } from './message';

  interface Props {
    message: Message;
    onsend: (draft: Draft) => Promise<void>;
    oncancel: () => void;
  }

  const { message, onsend, oncancel }: Props = $props();
  const original = untrack(() => message);
  const task = new Task();
  const tray = new Tray();
  tray.add(original.parts.filter((part) => part.type === 'attachment'));
  let text = $state(messageText(original));
  let input = $state<HTMLTextAreaElement>();
  const canSend = $derived(text.trim() !== '' || tray.items.length > 0);

  $effect(() => {
    input?.focus();
    input?.setSelectionRange(input.value.length, input.value.length);
    input?.closest('.editor')?.scrollIntoView({ block: 'nearest' });
  });

  function send() {
    if (canSend && !task.busy) void task.run(() => onsend({ text, attachments: tray.attachments, options: null }));
  }

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) send();
    else if (event.key === 'Escape' && !isComposing(event)) oncancel();
    else return;
    event.preventDefault();
  }
</script>

<div class="editor" role="group" aria-label="Editing">
  <TrayView {tray} onleave={() => input?.focus()} />
  <div class="text">
    <!-- An unseen copy of the text gives the box its height. -->
    <div class="copy" aria-hidden="true">{text}&#8203;</div>
    <textarea bind:this={input} bind:value={text} aria-label="Edited message" dir="auto" {onkeydown}></textarea>
  </div>
  <div class="foot stack">
    <TaskProblem {task} />
    <div class="cluster">
      <span class="hint">The original is kept as a version.</span>
      <Button small onclick={oncancel}>Cancel</Button>
      <Button small variant="primary" disabled={!canSend} busy={task.busy} onclick={send}>Resend</Button>
    </div>
  </div>
</div>

<style>
  .editor {
    border: 1px solid color-mix(in srgb, var(--accent-text) 65%, var(--line-strong));
    border-radius: var(--radius-xl);
    background: var(--raised);
  }

  .text {
    position: relative;
  }

  .copy,
  textarea {
    padding: 12px 16px 4px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .copy {
    max-height: 40vh;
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

  .foot {
    padding: 6px 10px 10px 16px;
  }

  .hint {
    flex: 1;
  }
</style>
