<script lang="ts">
  import Button from '../shared/controls/Button.svelte';
  import Field from '../shared/controls/Field.svelte';
  import { forgetText, KeptText } from '../shared/unsaved/kept-text.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import TaskProblem from '../shared/feedback/TaskProblem.svelte';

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

  const stored = $derived(saved ?? '');
  const field = new KeptText(
    () => label,
    () => stored,
  );
  const { text } = $derived(field);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void task.run(() => onsave(text).then(() => forgetText(label)));
  }
</script>

<form class="stack" aria-label={label} onsubmit={submit}>
  <Field {label} {hint} {placeholder} bind:value={field.text}>
    <Button type="submit" busy={task.busy} disabled={text === stored}>
      {stored && text === stored ? 'Saved' : 'Save'}
    </Button>
  </Field>
  <TaskProblem {task} />
</form>
