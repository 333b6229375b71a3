<script lang="ts">
  import type { ModelView } from '../api/bindings';
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import Choices from '../shared/controls/Choices.svelte';
  import Field from '../shared/controls/Field.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Modal from '../shared/dialogs/Modal.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { Task } from '../shared/loading/task.svelte';
  import { toForm, toSettings, type ModelForm } from './model-form';

  const THINKING = [
    { value: null, title: 'Default' },
    { value: true, title: 'On' },
    { value: false, title: 'Off' },
  ];

  const { provider, model, onclose }: { provider: string; model: string; onclose: () => void } = $props();
  const task = new Task();
  let form = $state<ModelForm>();
  const view = keepFresh(
    new Resource(async () => {
      const stored = await request('model_settings', { provider, model });
      form = toForm(stored.settings);
      return stored;
    }),
  );

  /** The fields come after the dialog has opened, which left the keyboard on Cancel. */
  function takeFocus(choices: HTMLElement) {
    choices.querySelector<HTMLElement>('input:checked')?.focus();
  }

  function save() {
    void task.run(async () => {
      if (!form) return;
      await request('set_model_settings', { provider, model, settings: toSettings(form) });
      onclose();
    });
  }
</script>

<Modal
  title="Settings for {model}"
  description="Leave a field empty for the default."
  wide
  problem={task.problem}
  onsubmit={save}
  {onclose}
>
  <Loaded resource={view} what="the model's settings">
    {#snippet children({ context_size, output_limit, lessons }: ModelView)}
      {#if form}
        <div class="cluster thinking" {@attach takeFocus}>
          <h3>Thinking</h3>
          <Choices
            label="Thinking"
            options={THINKING}
            value={form.thinking}
            onchange={(thinking: boolean | null) => form && (form.thinking = thinking)}
          />
        </div>
        <div class="numbers">
          <Field
            label="Temperature"
            bind:value={form.temperature}
            placeholder="Default"
            hint="Higher is more varied."
          />
          <Field
            label="Output limit"
            bind:value={form.outputLimit}
            placeholder="Default"
            hint="Now {output_limit.toLocaleString()} tokens."
          />
          <Field
            label="Context size"
            bind:value={form.contextSize}
            placeholder="Default"
            hint="Now {context_size.toLocaleString()} tokens."
          />
        </div>
        <Field
          label="Extra request fields"
          rows={3}
          bind:value={form.extra}
          placeholder={'{"top_p": 0.9}'}
          hint="A JSON object, added to every request."
        />
      {/if}
      {#if lessons.length > 0}
        <section class="hint" aria-label="Learnt from the server">
          <h3>Learnt from the server</h3>
          <ul>
            {#each lessons as lesson, index (index)}<li>{lesson}</li>{/each}
          </ul>
          <p>Saving forgets these, so that they are put to the test again.</p>
        </section>
      {/if}
    {/snippet}
  </Loaded>
  {#snippet buttons()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={task.busy} disabled={!form}>Save</Button>
  {/snippet}
</Modal>

<style>
  h3 {
    color: var(--text);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .thinking {
    gap: 16px;
  }

  .numbers {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    align-items: start;
    gap: 12px;
  }

  ul {
    margin-block: 4px;
    padding-left: 18px;
  }
</style>
