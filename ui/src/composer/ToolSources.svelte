<script lang="ts">
  import type { ServerView, ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import ServerState from '../servers/ServerState.svelte';
  import ServerSwitch from '../servers/ServerSwitch.svelte';
  import Disclosure from '../shared/Disclosure.svelte';
  import { count } from '../shared/format';
  import { Plug, Plus, ShieldCheck, Wrench, type Icon } from '../shared/icons';
  import Loaded from '../shared/Loaded.svelte';
  import { navigation } from '../shared/navigation.svelte';
  import { keepFresh, Resource } from '../shared/resource.svelte';
  import ToolList from '../tools/ToolList.svelte';

  const tools = keepFresh(new Resource(() => request('list_tools')));
  const servers = keepFresh(new Resource(() => request('list_servers')), 'servers_changed');
</script>

{#snippet source(name: string, Glyph: Icon, offered: ToolSpec[])}
  <Disclosure>
    {#snippet summary()}<Glyph size={15} /><span class="name truncate">{name}</span>{count(
        offered.length,
        'tool',
      )}{/snippet}
    <ToolList tools={offered} />
  </Disclosure>
{/snippet}

<div class="sources popup-list">
  <Loaded resource={tools} what="tools">
    {#snippet children(all: ToolSpec[])}
      {@render source(
        'Built in',
        Wrench,
        all.filter(({ server }) => server === null),
      )}
    {/snippet}
  </Loaded>
  <Loaded resource={servers} what="servers">
    {#snippet children(list: ServerView[])}
      {#each list as server (server.name)}
        <div class="server">
          {@render source(server.name, Plug, server.tools)}
          <div class="cluster">
            {#if server.state !== 'ready'}<ServerState {server} />{/if}
            <ServerSwitch {server} />
          </div>
        </div>
      {/each}
    {/snippet}
  </Loaded>
</div>
<button type="button" class="popup-item" onclick={() => navigation.openSettings('servers')}>
  <Plus size={15} />Add or manage servers
</button>
<button type="button" class="popup-item" onclick={() => navigation.openSettings('permissions')}>
  <ShieldCheck size={15} />Permissions
</button>

<style>
  .sources {
    margin: 0 -4px 4px;
    padding: 3px 14px 6px;
    border-bottom: 1px solid var(--line);
  }

  .server {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 12px;
  }

  .cluster {
    height: 30px;
  }

  .name {
    color: var(--text);
    font-weight: 500;
  }
</style>
