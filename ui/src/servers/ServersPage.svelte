<script lang="ts">
  import type { ServerView, ToolSpec } from '../api/bindings';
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
  import TryItDialog from '../tools/TryItDialog.svelte';
  import AddServers from './add/AddServers.svelte';
  import BuiltInTools from './BuiltInTools.svelte';
  import ServerCard from './ServerCard.svelte';
  import ServerDialog from './ServerDialog.svelte';

  const servers = keepFresh(new Resource(() => request('list_servers')), 'servers_changed');
  let editing = $state.raw<{ server: ServerView | null } | null>(null);
  let removing = $state<string | null>(null);
  let adding = $state<'paste' | 'import' | null>(null);
  let trying = $state.raw<ToolSpec | null>(null);

  const ontry = (tool: ToolSpec) => (trying = tool);

  function addByHand() {
    adding = null;
    editing = { server: null };
  }
</script>

<Page title="Servers" description="MCP servers give Errand more tools. Each is a program on this computer, or a URL.">
  {#snippet actions()}
    <Button small icon={Download} onclick={() => (adding = 'import')}>Import</Button>
    <Button small variant="primary" icon={Plus} onclick={() => (adding = 'paste')}>Add server</Button>
  {/snippet}

  <Loaded resource={servers} what="servers">
    {#snippet children(list: ServerView[])}
      {#each list as server (server.name)}
        <ServerCard {server} {ontry} onedit={() => (editing = { server })} onremove={() => (removing = server.name)} />
      {:else}
        <Card>
          <div>
            <EmptyState
              icon={Plug}
              title="No servers yet"
              detail="Paste what a server's README gives, or import from another app. Errand's own tools work without any."
            />
          </div>
        </Card>
      {/each}
    {/snippet}
  </Loaded>

  <Card label="Built-in tools">
    <div class="built-in">
      <Disclosure>
        {#snippet summary()}<Wrench size={15} />Built-in tools{/snippet}
        <BuiltInTools {ontry} />
      </Disclosure>
    </div>
  </Card>
</Page>

{#if adding}<AddServers start={adding} onbyhand={addByHand} onclose={() => (adding = null)} />{/if}
{#if trying}<TryItDialog tool={trying} onclose={() => (trying = null)} />{/if}
{#if editing}<ServerDialog server={editing.server} onclose={() => (editing = null)} />{/if}

{#if removing !== null}
  {const name = $derived(removing)}
  <FormDialog
    title="Remove {name}?"
    description="Its permissions and its secrets are removed with it."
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
