<script lang="ts">
  import type { ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import { ChevronDown, Cpu } from '../shared/icons';
  import Loaded from '../shared/Loaded.svelte';
  import { navigation } from '../shared/navigation.svelte';
  import Picker from '../shared/Picker.svelte';
  import { Resource } from '../shared/resource.svelte';
  import { attempt } from '../shared/toast.svelte';

  const AUTOMATIC = '';

  interface Props {
    provider: ProviderView;
    /** For the composer, where the model's maker is left out. */
    compact?: boolean;
  }

  const { provider, compact = false }: Props = $props();
  const models = new Resource(() => request('list_models', { provider: provider.id }));

  const name = $derived(provider.model ?? (compact ? provider.working_model : null) ?? 'Automatic');
  const choices = $derived([
    { value: AUTOMATIC, label: 'Automatic', note: 'The first model that works', chosen: provider.model === null },
    ...[...new Set(models.value)].map((model) => ({ value: model, label: model, chosen: model === provider.model })),
  ]);

  function choose(model: string) {
    attempt(() => request('choose_model', { provider: provider.id, model: model === AUTOMATIC ? null : model }));
  }
</script>

{#snippet trigger(props: Record<string, unknown>)}
  <button type="button" {...props} class={compact ? 'popup-trigger' : 'input'} aria-label="Model: {name}">
    <Cpu size={14} />
    <span class="truncate">{compact ? name.split('/').at(-1) : name}</span>
    <ChevronDown size={14} />
  </button>
{/snippet}

{#if compact && !provider.is_set_up}
  <button type="button" class="popup-trigger" onclick={() => navigation.openSettings('model')}>
    <Cpu size={14} />No model yet
  </button>
{:else if provider.model_variable}
  {@render trigger({ disabled: true, title: `Set by ${provider.model_variable}` })}
{:else}
  <Picker
    label="Search models"
    {choices}
    acceptsAny
    side={compact ? 'top' : 'bottom'}
    onopen={models.load}
    onchoose={choose}
    {trigger}
  >
    <Loaded resource={models} what="models" />
  </Picker>
{/if}

<style>
  .input {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .input span {
    flex: 1;
  }
</style>
