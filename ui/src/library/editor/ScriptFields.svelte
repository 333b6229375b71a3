<script lang="ts">
  import { request } from '../../api/client';
  import Checkbox from '../../forms/Checkbox.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Disclosure from '../../shared/controls/Disclosure.svelte';
  import Field from '../../shared/controls/Field.svelte';
  import { BookOpen, Plus } from '../../shared/icons';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import Picker from '../../shared/popup/Picker.svelte';
  import PlainText from '../../shared/text/PlainText.svelte';
  import { keepFresh, Resource } from '../../shared/loading/resource.svelte';
  import { SIGNALS } from '../words';
  import CodeField from './CodeField.svelte';
  import type { Draft } from './drafts.svelte';
  import ScheduleField from './ScheduleField.svelte';

  const { draft }: { draft: Draft } = $props();
  const form = $derived(draft.form);
  const templates = keepFresh(new Resource(() => request('list_templates')));
  const tools = new Resource(() => request('list_tools'));
  const guide = $derived(templates.value?.find(({ script }) => script.kind === form.kind)?.guide ?? '');
  const choices = $derived(
    (tools.value ?? []).map(({ name, title, server }) => ({ value: name, label: title, note: server ?? name })),
  );

  function listen(signal: string, on: boolean) {
    form.signals = [...form.signals.filter((other) => other !== signal), ...(on ? [signal] : [])];
  }

  function addTool(name: string) {
    form.uses = form.uses.trim() ? `${form.uses.replace(/[,\s]+$/, '')}, ${name}` : name;
  }
</script>

<div class="naming">
  <Field label="Name" bind:value={form.name} />
  <Field label="Description" bind:value={form.description} />
</div>

{#if form.kind === 'handler'}
  <div class="cluster signals" role="group" aria-label="Reacts to">
    <span>Reacts to</span>
    {#each SIGNALS as [signal, title] (signal)}
      <label class="cluster">
        <Checkbox bind:checked={() => form.signals.includes(signal), (on: boolean) => listen(signal, on)} />{title}
      </label>
    {/each}
  </div>
  <Field label="Signals from other handlers" placeholder="Their names, with commas" bind:value={form.otherSignals} />
{/if}

<div>
  {#if form.kind === 'flow'}
    <CodeField label="Steps" language="json" bind:value={form.steps} />
  {:else}
    <CodeField label="Code" language="javascript" bind:value={form.code} />
  {/if}
  <Disclosure>
    {#snippet summary()}<BookOpen size={14} />How to write a {form.kind}{/snippet}
    <Loaded resource={templates} what="the guide"><PlainText label="Guide" text={guide} /></Loaded>
  </Disclosure>
</div>

{#if form.kind === 'tool'}
  <Field label="Tools that it may use" placeholder="None" bind:value={form.uses}>
    <Picker label="Search tools" {choices} onopen={tools.load} onchoose={addTool}>
      {#snippet trigger(props)}<Button {...props} icon={Plus}>Add</Button>{/snippet}
      <Loaded resource={tools} what="tools" />
    </Picker>
  </Field>
{/if}
{#if form.kind !== 'handler'}<CodeField label="Input schema" language="json" bind:value={form.inputSchema} />{/if}
{#if form.kind === 'flow'}
  <CodeField
    label="What it returns"
    hint="Leave it empty for the last step's result."
    language="json"
    bind:value={form.output}
  />
  <ScheduleField bind:every={form.every} bind:at={form.at} />
  {#if form.every}<CodeField label="Input of scheduled runs" language="json" bind:value={form.scheduleArgs} />{/if}
{/if}

<style>
  .naming {
    display: grid;
    grid-template-columns: 1fr 2fr;
    gap: 12px;
  }

  .signals {
    gap: 6px 16px;
    font-size: var(--text-sm);
  }

  span {
    width: 100%;
    font-weight: 500;
  }
</style>
