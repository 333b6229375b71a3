<script lang="ts">
  import { untrack } from 'svelte';
  import type { ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import Choices from '../shared/controls/Choices.svelte';
  import Field from '../shared/controls/Field.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';

  interface Props {
    /** Those that are not set up yet. */
    presets: ProviderView[];
    onadded: (id: string) => void;
    onclose: () => void;
  }

  const { presets, onadded, onclose }: Props = $props();

  // The choices stay put when the one being added leaves the list.
  const offered = untrack(() => presets);
  const options = [...offered.map((value) => ({ value, title: value.name })), { value: null, title: 'Custom' }];
  let preset = $state.raw<ProviderView | null>(offered[0] ?? null);
  let name = $state('');
  let url = $state('');

  function choose(choice: ProviderView | null) {
    preset = choice;
    url = '';
  }

  const add = async () => onadded(await request('add_provider', { name: preset?.id ?? name, url }));
</script>

<FormDialog
  title="Add a provider"
  description="Any OpenAI-compatible server will do. If it wants a key, give it one next."
  action="Add"
  onsubmit={add}
  {onclose}
>
  <div class="kinds"><Choices label="Provider" {options} value={preset} onchange={choose} /></div>
  {#if !preset}<Field label="Name" bind:value={name} placeholder="Office server" />{/if}
  <Field
    label="Base URL"
    bind:value={url}
    required={!preset}
    placeholder={preset?.default_base_url ?? 'https://models.example.com/v1'}
    hint={preset ? 'Leave it empty for the usual address.' : 'With or without /v1.'}
  />
</FormDialog>

<style>
  .kinds :global([role='radiogroup'].inline) {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 8px;
    margin-block: 4px;
  }
</style>
