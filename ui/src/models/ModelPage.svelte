<script lang="ts">
  import { Tabs } from 'bits-ui';
  import { untrack } from 'svelte';
  import type { ProviderView } from '../api/bindings';
  import { request } from '../api/client';
  import Page from '../settings/Page.svelte';
  import Button from '../shared/Button.svelte';
  import Loaded from '../shared/Loaded.svelte';
  import Notice from '../shared/Notice.svelte';
  import { keepFresh, Resource } from '../shared/resource.svelte';
  import { attempt } from '../shared/toast.svelte';
  import ProviderForm from './ProviderForm.svelte';

  const { active }: { active: ProviderView | null } = $props();
  const providers = keepFresh(new Resource(() => request('list_providers')), 'settings_changed');
  let picked = $state(untrack(() => active?.id));

  function use({ id, model }: ProviderView) {
    attempt(() => request('choose_model', { provider: id, model }));
  }
</script>

<Page title="Model" description="Where your messages go, and which model answers them.">
  <Loaded resource={providers} what="providers">
    {#snippet children(list: ProviderView[])}
      {const provider = $derived(list.find(({ id }) => id === picked) ?? list[0])}
      {#if provider}
        <Tabs.Root class="stack" value={provider.id} onValueChange={(id: string) => (picked = id)}>
          <div class="tabs">
            <Tabs.List aria-label="Provider">
              {#each list as { id, name } (id)}<Tabs.Trigger value={id}>{name}</Tabs.Trigger>{/each}
            </Tabs.List>
          </div>
          {#key provider.id}
            <Tabs.Content class="stack" value={provider.id} tabindex={-1}>
              {#if active && provider.is_set_up && provider.id !== active.id}
                <Notice tone="info" title="New messages go to {active.name}.">
                  {#snippet actions()}<Button small onclick={() => use(provider)}>Use {provider.name}</Button>{/snippet}
                </Notice>
              {/if}
              <ProviderForm {provider} />
            </Tabs.Content>
          {/key}
        </Tabs.Root>
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .tabs :global {
    [role='tablist'] {
      display: flex;
      gap: 2px;
      width: fit-content;
      padding: 3px;
      border-radius: 10px;
      background: var(--tint);
    }

    [role='tab'] {
      height: 28px;
      padding-inline: 14px;
      border-radius: 7px;
      color: var(--muted);
      font-size: var(--text-sm);
      font-weight: 500;
    }

    [aria-selected='true'] {
      background: var(--page);
      box-shadow: var(--shadow-soft);
      color: var(--text);
    }
  }
</style>
