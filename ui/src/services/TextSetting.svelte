<script lang="ts">
  import Button from '../shared/Button.svelte';
  import Field from '../shared/Field.svelte';
  import { Task } from '../shared/task.svelte';
  import TaskProblem from '../shared/TaskProblem.svelte';

  interface Props {
    label: string;
    hint: string;
    placeholder: string;
    saved: string | null;
    /** An empty text clears the setting. */
    onsave: (text: string) => Promise<unknown>;
  }

  const { label, hint, placeholder, saved, onsave }: Props = $props();
  const task = new Task();

  // An unchanged string ends the update here, so a change to another setting leaves what is being typed alone.
  const stored = $derived(saved ?? '');
  let text = $derived(stored);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void task.run(() => onsave(text));
  }
</script>

<form class="stack" aria-label={label} onsubmit={submit}>
  <Field {label} {hint} {placeholder} bind:value={text}>
    <Button type="submit" busy={task.busy} disabled={text === stored}>
      {stored && text === stored ? 'Saved' : 'Save'}
    </Button>
  </Field>
  <TaskProblem {task} />
</form>
