<script lang="ts">
  import type { ServerView, ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import ServerState from '../servers/ServerState.svelte';
  import Disclosure from '../shared/Disclosure.svelte';
  import { count } from '../shared/format';
  import { Plug, Wrench } from '../shared/icons';
  import Loaded from '../shared/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/resource.svelte';
  import Switch from '../shared/Switch.svelte';
  import { attempt } from '../shared/toast.svelte';
  import { switched, type Options } from './options.svelte';
  import ToolSwitches from './ToolSwitches.svelte';

  interface Source {
    name: string;
    tools: ToolSpec[];
    server?: ServerView;
  }

  const { options, search }: { options: Options; search: string } = $props();
  const tools = keepFresh(new Resource(() => request('list_tools')));
  const servers = keepFresh(new Resource(() => request('list_servers')), 'servers_changed');

  const wanted = $derived(search.toLowerCase().split(/\s+/).filter(Boolean));
  const sources: Source[] = $derived([
    ...(tools.value ? [{ name: 'Built in', tools: tools.value.filter(({ server }) => server === null) }] : []),
    ...(servers.value ?? []).map((server) => ({ name: server.name, tools: server.tools, server })),
  ]);
  const found = $derived(
    sources
      .map((source) => ({
        ...source,
        tools: source.tools.filter(({ name, title, description }) => fits(source.name, name, title, description)),
      }))
      .filter((source) => source.tools.length > 0 || fits(source.name)),
  );

  function fits(...texts: string[]): boolean {
    const text = texts.join(' ').toLowerCase();
    return wanted.every((word) => text.includes(word));
  }

  function flip(list: 'servers_off' | 'tools_off', name: string, on: boolean) {
    attempt(() => options.change((before) => ({ [list]: switched(before[list], name, on) })));
  }
</script>

{#if options.value}
  {const { servers_off, tools_off } = $derived(options.value)}
  {#each found as { name, tools: offered, server } (server?.name ?? null)}
    {const isOff = $derived(server !== undefined && servers_off.includes(name))}
    {const on = $derived(offered.filter((tool) => !tools_off.includes(tool.name)).length)}
    {#snippet summary()}
      {#if server}<Plug size={15} />{:else}<Wrench size={15} />{/if}
      <span class="name truncate">{name}</span>
      {on < offered.length ? `${on} of ` : ''}{count(offered.length, 'tool')}
    {/snippet}
    {#snippet switches()}
      <ToolSwitches
        tools={offered}
        off={tools_off}
        disabled={isOff}
        onchange={(tool: string, on: boolean) => flip('tools_off', tool, on)}
      />
    {/snippet}
    <div class="source" role="group" aria-label={name}>
      {#if server}
        <div class="state cluster">
          {#if server.state !== 'ready'}<ServerState {server} />{/if}
          {#if server.state !== 'disabled'}
            <Switch
              label="Use {name} in this chat"
              checked={!isOff}
              onchange={(on: boolean) => flip('servers_off', name, on)}
            />
          {/if}
        </div>
      {/if}
      {#if wanted.length > 0}
        <p class="heading hint">{@render summary()}</p>
        <div class="matches stack">{@render switches()}</div>
      {:else}
        <Disclosure {summary} children={switches} />
      {/if}
    </div>
  {:else}
    {#if wanted.length > 0}<p class="nothing hint" role="status">Nothing matches.</p>{/if}
  {/each}
  <Loaded resource={tools} what="tools" />
  <Loaded resource={servers} what="servers" />
{:else}
  <p class="nothing hint" role="status">This chat's tools are shown once it has opened.</p>
{/if}

<style>
  .state {
    float: right;
    height: 30px;
    margin-left: 12px;
  }

  .source :global(.details),
  .matches {
    clear: both;
  }

  .heading {
    display: flex;
    align-items: center;
    gap: 8px;
    height: 30px;
    white-space: nowrap;
  }

  .matches {
    gap: 10px;
    margin: 2px 0 8px 23px;
  }

  .name {
    max-width: 120px;
    color: var(--text);
    font-weight: 500;
  }

  .nothing {
    padding: 12px;
    text-align: center;
  }
</style>
