<script lang="ts">
  import type { ServerView } from '../api/bindings';
  import { request } from '../api/client';
  import Card from '../settings/Card.svelte';
  import Page from '../settings/Page.svelte';
  import Button from '../shared/Button.svelte';
  import EmptyState from '../shared/EmptyState.svelte';
  import FormDialog from '../shared/FormDialog.svelte';
  import { Plug, Plus } from '../shared/icons';
  import Loaded from '../shared/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/resource.svelte';
  import ServerCard from './ServerCard.svelte';
  import ServerDialog from './ServerDialog.svelte';

  const servers = keepFresh(new Resource(() => request('list_servers')), 'servers_changed');
  let editing = $state.raw<{ server: ServerView | null } | null>(null);
  let removing = $state<string | null>(null);
</script>

<Page title="Servers" description="MCP servers give Errand more tools. Each is a program on this computer, or a URL.">
  {#snippet actions()}
    <Button small variant="primary" icon={Plus} onclick={() => (editing = { server: null })}>Add server</Button>
  {/snippet}

  <Loaded resource={servers} what="servers">
    {#snippet children(list: ServerView[])}
      {#each list as server (server.name)}
        <ServerCard {server} onedit={() => (editing = { server })} onremove={() => (removing = server.name)} />
      {:else}
        <Card>
          <div>
            <EmptyState
              icon={Plug}
              title="No servers yet"
              detail="Add one by the command or URL in its README. Errand's own tools work without any."
            />
          </div>
        </Card>
      {/each}
    {/snippet}
  </Loaded>
</Page>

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
