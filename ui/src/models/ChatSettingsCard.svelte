<script lang="ts">
  import type { ChatSettings } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/Button.svelte';
  import FormDialog from '../shared/FormDialog.svelte';
  import Loaded from '../shared/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/resource.svelte';
  import Switch from '../shared/Switch.svelte';
  import { Task } from '../shared/task.svelte';
  import TaskProblem from '../shared/TaskProblem.svelte';

  const FIRST_MESSAGE_LIMIT = 10;

  const settings = keepFresh(new Resource(() => request('chat_settings')), 'settings_changed');
  const task = new Task();
  /** The instructions while they are being edited. */
  let draft = $state<string>();
  let latest: Promise<unknown> = Promise.resolve();

  /** They are saved whole, so each change starts from what the one before it left. */
  function save(change: Partial<ChatSettings>): Promise<unknown> {
    const write = async () =>
      request('set_chat_settings', { settings: { ...(await request('chat_settings')), ...change } });
    return (latest = latest.then(write, write));
  }

  const set = (change: Partial<ChatSettings>) => void task.run(() => save(change));

  function setLimit(input: HTMLInputElement) {
    if (input.reportValidity()) set({ recent_messages: input.valueAsNumber });
  }
</script>

<Loaded resource={settings} what="chat settings">
  {#snippet children({ instructions, recent_messages, model_titles }: ChatSettings)}
    <Card label="Chats">
      <div>
        <Row title="Custom instructions" detail="The model gets these in every chat.">
          <Button small onclick={() => (draft = instructions)}>{instructions ? 'Edit' : 'Add'} instructions</Button>
        </Row>
        {#if instructions}<p class="instructions" dir="auto">{instructions}</p>{/if}
      </div>
      <Row
        title="Limit context to recent messages"
        detail={recent_messages === null
          ? 'The model gets the whole chat, with older messages summarised when it fills up.'
          : 'The model gets only this many of the latest messages, and no summary.'}
      >
        {#if recent_messages !== null}
          <input
            class="input"
            type="number"
            min="1"
            max="10000"
            required
            aria-label="Messages to send"
            value={recent_messages}
            onchange={(event) => setLimit(event.currentTarget)}
          />
        {/if}
        <Switch
          label="Limit context to recent messages"
          checked={recent_messages !== null}
          onchange={(on: boolean) => set({ recent_messages: on ? FIRST_MESSAGE_LIMIT : null })}
        />
      </Row>
      <Row title="Better titles" detail="The model names each new chat, which takes one small request.">
        <Switch label="Better titles" checked={model_titles} onchange={(on: boolean) => set({ model_titles: on })} />
      </Row>
    </Card>
  {/snippet}
</Loaded>
<TaskProblem {task} />

{#if draft !== undefined}
  <FormDialog
    title="Instructions for all chats"
    description="A chat can add its own, from its Tools menu."
    action="Save"
    onsubmit={() => save({ instructions: draft ?? '' })}
    onclose={() => (draft = undefined)}
  >
    <textarea
      class="input"
      rows="7"
      dir="auto"
      aria-label="Instructions"
      placeholder="I live in Lisbon. Keep answers short."
      bind:value={draft}></textarea>
  </FormDialog>
{/if}

<style>
  input {
    width: 72px;
  }

  textarea {
    resize: none;
  }

  .instructions {
    display: -webkit-box;
    margin-top: 8px;
    padding-left: 10px;
    overflow: hidden;
    border-left: 2px solid var(--line-strong);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
</style>
