<script lang="ts">
  import { ChevronDown } from '../shared/icons';
  import Sentence from '../shared/text/Sentence.svelte';
  import Checkbox from './Checkbox.svelte';
  import { isChosen, type Entry } from './entries';
  import GrowingText from './GrowingText.svelte';
  import type { FormField } from './schema';

  const INPUT_TYPES = new Map([
    ['email', 'email'],
    ['uri', 'url'],
    ['date', 'date'],
    ['date-time', 'datetime-local'],
    ['password', 'password'],
  ]);

  let { field, entry = $bindable(), fault }: { field: FormField; entry: Entry; fault?: string } = $props();

  const id = $props.id();
  const { control, label, hint, required } = $derived(field);
  const described = $derived({ 'aria-describedby': `${id}-notes` });
  const shared = $derived({ ...described, id, 'aria-required': required, 'aria-invalid': fault !== undefined });

  function toggle(position: number, on: boolean) {
    const others = entry.split(',').filter((chosen) => chosen && chosen !== String(position));
    entry = (on ? [...others, position] : others).join();
  }
</script>

<div class="field">
  {#if control.kind === 'boolean'}
    <label class="box name">
      <Checkbox {...described} bind:checked={() => entry === 'true', (on: boolean) => (entry = String(on))} />{label}
    </label>
  {:else if control.kind === 'choices'}
    <span class="name" {id}>{label}</span>
    <div class="options" role="group" aria-labelledby={id} {...described}>
      {#each control.options as option, index (index)}
        <label class="box">
          <Checkbox bind:checked={() => isChosen(entry, index), (on: boolean) => toggle(index, on)} />{option.title}
        </label>
      {/each}
    </div>
  {:else}
    <div class="heading">
      <label class="name" for={id}>{label}</label>
      {#if required}<span class="required" aria-hidden="true">Required</span>{/if}
    </div>
    {#if control.kind === 'choice'}
      <div class="select">
        <select class="input" {...shared} bind:value={entry}>
          <option value="" disabled={required}>{required ? 'Choose…' : 'Not set'}</option>
          {#each control.options as option, index (index)}<option value={String(index)}>{option.title}</option>{/each}
        </select>
        <ChevronDown size={14} />
      </div>
    {:else if control.kind === 'number'}
      <input class="input short" {...shared} inputmode="decimal" autocomplete="off" bind:value={entry} />
    {:else if control.kind === 'text' && INPUT_TYPES.has(control.format)}
      <input
        class="input"
        {...shared}
        type={INPUT_TYPES.get(control.format)}
        step="any"
        autocomplete="off"
        bind:value={entry}
      />
    {:else}
      <GrowingText {...shared} code={control.kind !== 'text'} bind:value={entry} />
    {/if}
  {/if}
  <div id="{id}-notes" class={['notes', { indented: control.kind === 'boolean' }]} hidden={!fault && !hint}>
    {#if fault}<p class="fault" role="alert">{fault}</p>{/if}
    {#if hint}<p class="hint"><Sentence text={hint} /></p>{/if}
  </div>
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .name {
    font-weight: 500;
  }

  .heading,
  .box {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .box {
    justify-self: start;
    cursor: pointer;
  }

  .required {
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .options {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 20px;
  }

  .input {
    color: inherit;
    font: var(--text-md) / 22px var(--font);
  }

  .short {
    max-width: 160px;
  }

  .select {
    display: grid;
    align-items: center;
    max-width: 320px;
  }

  .select > :global(*) {
    grid-area: 1 / 1;
  }

  .select > :global(svg) {
    justify-self: end;
    margin-right: 10px;
    pointer-events: none;
  }

  select.input {
    padding-right: 30px;
    appearance: none;
  }

  .field :global([aria-invalid='true']) {
    border-color: var(--danger);
    outline-color: var(--danger);
  }

  .indented {
    margin: -4px 0 0 24px;
  }

  .fault {
    color: var(--danger);
  }
</style>
