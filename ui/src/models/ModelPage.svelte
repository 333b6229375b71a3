<script lang="ts">
  import { untrack } from 'svelte';
  import type { ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import Page from '../settings/Page.svelte';
  import Button from '../shared/controls/Button.svelte';
  import { Plus } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import AddProviderDialog from './AddProviderDialog.svelte';
  import LocalServerFinder from './LocalServerFinder.svelte';
  import ModelInUse from './ModelInUse.svelte';
  import ProviderCard from './ProviderCard.svelte';

  const { active }: { active: ProviderView | null } = $props();
  const providers = keepFresh(new Resource(() => request('list_providers')), 'settings_changed');
  let opened = $state(untrack(() => active?.id));
  /** A hosted service is not set up until it has its key, but must stay on show to be given one. */
  let added = $state<string>();
  let adding = $state(false);

  const isShown = ({ id, is_set_up }: ProviderView) => is_set_up || id === active?.id || id === added;
</script>

<Page title="Model" description="Where your messages go, and which model answers them.">
  {#if active?.is_set_up}<ModelInUse provider={active} />{/if}
  <Loaded resource={providers} what="providers">
    {#snippet children(list: ProviderView[])}
      <h2>Providers</h2>
      <LocalServerFinder small onchosen={(id: string) => (opened = id)}>
        <Button small icon={Plus} onclick={() => (adding = true)}>Add provider</Button>
      </LocalServerFinder>
      {#each list.filter(isShown) as provider (provider.id)}
        <ProviderCard
          {provider}
          isActive={provider.id === active?.id}
          bind:open={() => opened === provider.id, (open: boolean) => (opened = open ? provider.id : undefined)}
          onremoved={() => (added = undefined)}
        />
      {/each}
      {#if adding}
        <AddProviderDialog
          presets={list.filter(({ default_base_url, is_set_up }) => default_base_url && !is_set_up)}
          onadded={(id: string) => (opened = added = id)}
          onclose={() => (adding = false)}
        />
      {/if}
    {/snippet}
  </Loaded>
</Page>
