<script lang="ts">
  import { tick } from 'svelte';
  import type { OfferOrigin, ServerView, ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';
  import { Download, Plug, Plus, Wrench } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import { navigation } from '../shared/state/navigation.svelte';
  import TryItDialog from '../tools/TryItDialog.svelte';
  import AddServers from './add/AddServers.svelte';
  import BuiltInTools from './BuiltInTools.svelte';
  import { Browsing } from './offers/browsing.svelte';
  import CatalogDialog from './offers/CatalogDialog.svelte';
  import OfferDialog from './offers/OfferDialog.svelte';
  import ServerCard from './ServerCard.svelte';
  import ServerDialog from './ServerDialog.svelte';

  const servers = keepFresh(new Resource(() => request('list_servers')), 'servers_changed');
  let editing = $state.raw<{ server: ServerView | null } | null>(null);
  let removing = $state.raw<ServerView | null>(null);
  let browsing = $state.raw<Browsing | null>(null);
  let adding = $state<'paste' | 'import' | null>(null);
  let trying = $state.raw<ToolSpec | null>(null);

  const ontry = (tool: ToolSpec) => (trying = tool);

  function paste() {
    browsing = null;
    adding = 'paste';
  }

  function addByHand() {
    browsing = adding = null;
    editing = { server: null };
  }

  /** Leads to the server's card, which tells how its start and its sign-in go. */
  async function showAdded(origin: OfferOrigin, name: string) {
    // A large bundle takes a while, and the user may have gone on to another form.
    if (navigation.offer !== origin) return;
    browsing = navigation.offer = null;
    await servers.load();
    await tick();
    document.querySelector(`main section[aria-label="${CSS.escape(name)}"]`)?.scrollIntoView({ block: 'nearest' });
  }
</script>

<Page title="Servers" description="MCP servers give Errand more tools. Each is a program on this computer, or a URL.">
  {#snippet actions()}
    <Button small icon={Download} onclick={() => (adding = 'import')}>Import</Button>
    <Button small variant="primary" icon={Plus} onclick={() => (browsing = new Browsing())}>Add server</Button>
  {/snippet}

  <Loaded resource={servers} what="servers">
    {#snippet children(list: ServerView[])}
      {#each list as server (server.name)}
        <ServerCard {server} {ontry} onedit={() => (editing = { server })} onremove={() => (removing = server)} />
      {:else}
        <Card>
          <div>
            <EmptyState
              icon={Plug}
              title="No servers yet"
              detail="Add one from the catalogue, or drop a bundle here. Errand's own tools work without any."
            />
          </div>
        </Card>
      {/each}
    {/snippet}
  </Loaded>

  <!-- Drawn sooner, it would be pushed from under the pointer by the servers. -->
  {#if servers.value ?? servers.problem}
    <Card label="Built-in tools">
      <div class="built-in">
        <Disclosure>
          {#snippet summary()}<Wrench size={15} />Built-in tools{/snippet}
          <BuiltInTools {ontry} />
        </Disclosure>
      </div>
    </Card>
  {/if}
</Page>

{#if navigation.offer}
  <!-- A block of its own for each origin, so that a form never sees another's. -->
  {#each [navigation.offer] as origin (origin)}
    <OfferDialog
      {origin}
      onadded={(name: string) => showAdded(origin, name)}
      onclose={() => (navigation.offer = null)}
    />
  {/each}
{:else if browsing}
  <CatalogDialog {browsing} onpaste={paste} onbyhand={addByHand} onclose={() => (browsing = null)} />
{/if}
{#if adding}<AddServers start={adding} onbyhand={addByHand} onclose={() => (adding = null)} />{/if}
{#if trying}<TryItDialog tool={trying} onclose={() => (trying = null)} />{/if}
{#if editing}<ServerDialog server={editing.server} onclose={() => (editing = null)} />{/if}

{#if removing !== null}
  {const { name, bundle } = $derived(removing)}
  <FormDialog
    title="Remove {name}?"
    description="Its {bundle ? 'files, its ' : ''}permissions and its secrets are removed with it."
    action="Remove"
    destructive
    onsubmit={() => request('remove_server', { name })}
    onclose={() => (removing = null)}
  />
{/if}

<style>
  div.built-in {
    padding-block: 6px;
  }
</style>
