<script lang="ts">
  import type { Draft } from '../api/bindings';
  import TrayView from '../attachments/TrayView.svelte';
  import MessageText from '../composer/MessageText.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { isComposing, isSendKey } from '../shared/input/keyboard';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import { confirmDiscard } from '../shared/unsaved/unsaved.svelte';
  import type { Edit } from './edit.svelte';

  interface Props {
    edit: Edit;
    /** A reply is under way, so the branch can't be left. */
    busy: boolean;
    onsend: (draft: Draft) => Promise<void>;
    oncancel: () => void;
  }

  const { edit, busy, onsend, oncancel }: Props = $props();
  const task = new Task();
  const { text, tray } = $derived(edit);
  let input = $state<HTMLTextAreaElement>();
  const canSend = $derived(!busy && (text.trim() !== '' || tray.items.length > 0));

  $effect(() => {
    input?.focus();
    input?.setSelectionRange(input.value.length, input.value.length);
    input?.closest('.editor')?.scrollIntoView({ block: 'nearest' });
  });

  function send() {
    if (canSend && !task.busy) void task.run(() => onsend(edit.draft));
  }

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) send();
    else if (event.key === 'Escape' && !isComposing(event)) confirmDiscard(edit.isTouched, oncancel);
    else return;
    event.preventDefault();
    // The same Escape would close the question that it has opened.
    event.stopPropagation();
  }
</script>

<div class="editor" role="group" aria-label="Editing">
  {#if !tray.isEmpty}<TrayView {tray} onleave={() => input?.focus()} />{/if}
  <MessageText
    bind:element={input}
    bind:value={() => text, (typed: string) => (edit.text = typed)}
    aria-label="Edited message"
    {onkeydown}
  />
  <div class="foot stack">
    <TaskProblem {task} />
    <div class="cluster">
      <span class="hint">
        {busy ? 'You can resend once the reply has ended.' : 'The original is kept as a version.'}
      </span>
      <Button small onclick={oncancel}>Cancel</Button>
      <Button small variant="primary" disabled={!canSend} busy={task.busy} onclick={send}>Resend</Button>
    </div>
  </div>
</div>

<style>
  .editor {
    border: 1px solid var(--line-focused);
    border-radius: var(--radius-xl);
    background: var(--raised);
  }

  .foot {
    padding: 6px 10px 10px 16px;
  }

  .hint {
    flex: 1;
  }
</style>
