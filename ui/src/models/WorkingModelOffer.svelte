<script lang="ts">
  import { untrack } from 'svelte';
  import { request } from '../api/client';
  import Button from '../shared/Button.svelte';
  import { navigation } from '../shared/navigation.svelte';
  import { Resource } from '../shared/resource.svelte';
  import { attempt } from '../shared/toast.svelte';

  const { provider, onchosen }: { provider: string; onchosen: () => void } = $props();

  // Each search costs a request, so it is repeated only when the id itself changes.
  const id = $derived(provider);
  const working = new Resource(() => request('find_working_model', { provider: id }));

  $effect(() => {
    if (id) untrack(() => void working.load());
  });

  function use(model: string) {
    attempt(async () => {
      await request('choose_model', { provider: id, model });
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
  <Button small variant="primary" onclick={() => use(model)}>Use {model}</Button>
{/if}
<Button small onclick={() => navigation.openSettings('model')}>Choose a model</Button>

<style>
  p {
    flex-basis: 100%;
    overflow-wrap: anywhere;
  }
</style>
