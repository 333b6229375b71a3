<script lang="ts">
  import Button from '../shared/controls/Button.svelte';
  import ExternalLink from '../shared/controls/ExternalLink.svelte';
  import Field from '../shared/controls/Field.svelte';
  import { KeptText } from '../shared/unsaved/kept-text.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';
  import type { Keys } from './keys.svelte';

  interface Props {
    keys: Keys;
    name: string;
    label: string;
    focused?: boolean;
    onsaved: () => unknown;
  }

  const { keys, name, label, focused, onsaved }: Props = $props();
  const task = new Task();
  const typed = new KeptText(() => name);

  const key = $derived(keys.find(name));
  const fromEnvironment = $derived(key?.source === 'environment');
  const placeholder = $derived.by(() => {
    if (fromEnvironment) return '••••••••';
    return key?.source ? 'Paste a new key to replace it' : 'Paste your key';
  });

  function takeFocus(form: HTMLFormElement) {
    if (focused) form.querySelector('input')?.focus();
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const keep = keys.keychainProblem ? 'until_quit' : 'keychain';
    void task.run(async () => {
      if (!(await keys.save(name, typed.text, keep))) return;
      typed.text = '';
      await onsaved();
    });
  }
</script>

<form class="stack" onsubmit={submit} {@attach takeFocus}>
  <Field type="password" {label} bind:value={typed.text} {placeholder} disabled={fromEnvironment}>
    {#if !fromEnvironment}<Button type="submit" variant="primary" busy={task.busy} disabled={typed.text === ''}>
        {keys.keychainProblem ? 'Hold until quit' : 'Save key'}
      </Button>{/if}
  </Field>
  <p class="hint">
    {#if fromEnvironment}
      Set by <code>{name}</code>.
    {:else}
      Or set <code>{name}</code>.
      {#if key?.url}
        <ExternalLink url={key.url}>Get a key from {key.service}</ExternalLink>
      {/if}
    {/if}
  </p>
  <TaskProblem {task} />
</form>

<style>
  form {
    gap: 5px;
  }
</style>
