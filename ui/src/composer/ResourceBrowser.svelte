<script lang="ts">
  import type { Offered, ServerResource } from '../api/bindings';
  import Button from '../shared/controls/Button.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { AtSign } from '../shared/icons';
  import { isSendKey } from '../shared/input/keyboard';
  import Loaded from '../shared/loading/Loaded.svelte';
  import Modal from '../shared/dialogs/Modal.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import ProblemNotice from '../shared/feedback/ProblemNotice.svelte';
  import type { Resource } from '../shared/loading/resource.svelte';
  import { Cursor } from './completion.svelte';
  import OfferList from './OfferList.svelte';
  import { MOST_OFFERS, resourceOffers } from './offers';

  interface Props {
    resources: Resource<Offered<ServerResource>>;
    onchoose: (resource: ServerResource) => void;
    onclose: () => void;
  }

  const { resources, onchoose, onclose }: Props = $props();
  const id = $props.id();
  let search = $state('');
  const offers = $derived(resourceOffers(resources.value?.items ?? [], search, onchoose));
  const cursor = new Cursor(
    () => search,
    () => offers,
  );

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) cursor.active?.choose();
    else if (!cursor.steer(event)) return;
    event.preventDefault();
  }
</script>

<Modal title="Attach a resource" {onclose}>
  <input
    class="input"
    bind:value={search}
    aria-label="Search resources"
    placeholder="Search resources"
    spellcheck="false"
    aria-autocomplete="list"
    aria-controls={cursor.active && id}
    aria-activedescendant={cursor.active && `${id}-${cursor.index}`}
    {onkeydown}
  />
  <div class="found stack">
    <Loaded resource={resources} what="resources">
      {#snippet children({ items, problems }: Offered<ServerResource>)}
        {#each problems as problem (problem)}
          <ProblemNotice tone="warning" {problem} onretry={resources.load} busy={resources.loading} />
        {/each}
        {#if offers.length > 0}
          <OfferList {id} label="Resources" {offers} active={cursor.index} />
          {#if offers.length === MOST_OFFERS}<p class="hint">
              These are the first {MOST_OFFERS}. Search for others.
            </p>{/if}
        {:else if items.length > 0}
          <p class="hint" role="status">Nothing matches.</p>
        {:else if problems.length === 0}
          <EmptyState
            icon={AtSign}
            title="No resources yet"
            detail="Some servers offer documents and data. While one is running, find them here or type @ in a message."
          >
            <Button onclick={() => navigation.openSettings('servers')}>Open Servers</Button>
          </EmptyState>
        {/if}
      {/snippet}
    </Loaded>
  </div>
  {#snippet buttons()}<Button onclick={onclose}>Close</Button>{/snippet}
</Modal>

<style>
  .found {
    gap: 8px;
    height: min(300px, 100vh - 200px);
    overflow-y: auto;
  }

  p {
    padding: 12px;
    text-align: center;
  }
</style>
