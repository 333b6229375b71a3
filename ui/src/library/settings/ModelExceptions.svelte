<script lang="ts">
  import type { ScriptSettings, Trust } from '../../api/bindings';
  import { request } from '../../api/client';
  import Row from '../../settings/Row.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import Choices from '../../shared/controls/Choices.svelte';
  import IconButton from '../../shared/controls/IconButton.svelte';
  import { Plus, X } from '../../shared/icons';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import Picker from '../../shared/popup/Picker.svelte';
  import { Resource } from '../../shared/loading/resource.svelte';
  import { TRUST_LEVELS } from './trust';

  interface Props {
    models: ScriptSettings['models'];
    /** Where a new exception starts. */
    trust: Trust;
    onchange: (model: string, trust: Trust | null) => void;
  }

  const { models, trust, onchange }: Props = $props();
  const levels = TRUST_LEVELS.map(({ value, short }) => ({ value, title: short }));
  const providers = new Resource(() => request('list_providers'));
  const known = $derived(
    (providers.value ?? [])
      .filter(({ is_set_up }) => is_set_up)
      .flatMap(({ model, working_model, preferred }) => [model, working_model, ...preferred])
      .flatMap((model) => model?.toLowerCase() ?? []),
  );
  const choices = $derived([...new Set(known)].map((value) => ({ value, label: value, chosen: value in models })));

  function add(typed: string) {
    const model = typed.toLowerCase();
    if (!Object.hasOwn(models, model)) onchange(model, trust);
  }
</script>

<Row title="Exceptions" detail="Trust one model more, or less, than the others.">
  <Picker label="Search or type a model" {choices} acceptsAny onopen={providers.load} onchoose={add}>
    {#snippet trigger(props)}<Button {...props} small icon={Plus}>Add a model</Button>{/snippet}
    <Loaded resource={providers} what="models" />
  </Picker>
</Row>
{#each Object.entries(models) as [model, level] (model)}
  <div class="cluster">
    <span class="truncate" title={model}>{model}</span>
    <Choices
      label="Trust in {model}"
      options={levels}
      value={level}
      onchange={(chosen: Trust) => onchange(model, chosen)}
    />
    <IconButton icon={X} label="Remove the exception for {model}" onclick={() => onchange(model, null)} />
  </div>
{/each}

<style>
  span {
    flex: 1 1 120px;
  }
</style>
