<script lang="ts">
  import Field from '../shared/controls/Field.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';
  import type { ValuesQuestion } from './values';

  const { question, onclose }: { question: ValuesQuestion; onclose: () => void } = $props();
  const typed = $state<string[]>([]);

  function submit() {
    const entries = question.fields.map(({ name }, index) => [name, typed[index] ?? ''] as const);
    return question.submit(Object.fromEntries(entries.filter(([, value]) => value !== '')));
  }
</script>

<FormDialog
  title={question.title}
  description={question.description}
  action={question.action}
  onsubmit={submit}
  {onclose}
>
  {#each question.fields as { name, required, description }, index (index)}
    <Field
      label={required ? `${name} (required)` : name}
      hint={description}
      {required}
      bind:value={() => typed[index] ?? '', (value: string) => (typed[index] = value)}
    />
  {/each}
</FormDialog>
