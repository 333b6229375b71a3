<script lang="ts">
  import type { ChatSettings } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Row from '../settings/Row.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { oneAtATime } from '../shared/loading/in-turn';
  import InstructionsDialog from '../shared/dialogs/InstructionsDialog.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import NumberInput from '../shared/controls/NumberInput.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import Switch from '../shared/controls/Switch.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';

  const FIRST_MESSAGE_LIMIT = 10;

  const settings = keepFresh(new Resource(() => request('chat_settings')), 'settings_changed');
  const task = new Task();
  const inTurn = oneAtATime();
  let editing = $state(false);

  function save(change: Partial<ChatSettings>): Promise<unknown> {
    return inTurn(async () =>
      request('set_chat_settings', { settings: { ...(await request('chat_settings')), ...change } }),
    );
  }

  const set = (change: Partial<ChatSettings>) => void task.run(() => save(change));
</script>

<Loaded resource={settings} what="chat settings">
  {#snippet children({ instructions, recent_messages, model_titles }: ChatSettings)}
    <Card label="Chats">
      <div>
        <Row title="Custom instructions" detail="The model gets these in every chat.">
          <Button small onclick={() => (editing = true)}>{instructions ? 'Edit' : 'Add'} instructions</Button>
        </Row>
        {#if instructions}<p class="instructions clamp-lines" dir="auto">{instructions}</p>{/if}
      </div>
      <Row
        title="Limit context to recent messages"
        detail={recent_messages === null
          ? 'The model gets the whole chat, with older messages summarised when it fills up.'
          : 'The model gets only this many of the latest messages, and no summary.'}
      >
        {#if recent_messages !== null}
          <NumberInput
            label="Messages to send"
            min={1}
            max={10_000}
            value={recent_messages}
            onchange={(limit: number) => set({ recent_messages: limit })}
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

{#if editing}<InstructionsDialog
    title="Instructions for all chats"
    description="A chat can add its own, from its Tools menu."
    placeholder="I live in Lisbon. Keep answers short."
    saved={settings.value?.instructions ?? ''}
    onsave={(instructions: string) => save({ instructions })}
    onclose={() => (editing = false)}
  />{/if}

<style>
  .instructions {
    margin-top: 8px;
    padding-left: 10px;
    border-left: 2px solid var(--line-strong);
    font-size: var(--text-sm);
    white-space: pre-wrap;
  }
</style>
