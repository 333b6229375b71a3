<script lang="ts">
  import { untrack } from 'svelte';
  import type { ModelChoice, ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import Button from '../shared/controls/Button.svelte';
  import { Resource } from '../shared/loading/resource.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';
  import ModelPicker from './ModelPicker.svelte';

  interface Props {
    provider: ProviderView;
    onmodel: (choice: ModelChoice) => Promise<void>;
    onchosen: () => void;
  }

  const { provider, onmodel, onchosen }: Props = $props();

  // Each search costs a request, so it is repeated only when the id itself changes.
  const id = $derived(provider.id);
  const working = new Resource(() => request('find_working_model', { provider: id }));

  $effect(() => {
    if (id) untrack(() => void working.load());
  });

  function use(choice: ModelChoice) {
    attempt(async () => {
      await onmodel(choice);
      onchosen();
    });
  }
</script>

{#if working.loading}
  <Button small busy>Finding a model that works…</Button>
{:else if working.problem}
  <p class="hint">No other model answered. {working.problem.message}</p>
{:else if working.value}
  {const model = $derived(working.value)}
  <Button small variant="primary" onclick={() => use({ provider: id, model })}>Use {model}</Button>
{/if}
{#snippet trigger(props: Record<string, unknown>)}<Button small {...props}>Choose a model</Button>{/snippet}
<ModelPicker {provider} once={{ choose: use, trigger }} />

<style>
  p {
    flex-basis: 100%;
    overflow-wrap: anywhere;
  }
</style>
