<script lang="ts">
  import type { ServerView, ToolSpec } from '../api/bindings';
  import { request } from '../api/client';
  import ServerState from '../servers/ServerState.svelte';
  import Disclosure from '../shared/controls/Disclosure.svelte';
  import { count } from '../shared/text/format';
  import { LibraryBig, Plug, Radio, Wrench, type Icon } from '../shared/icons';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../shared/loading/resource.svelte';
  import Switch from '../shared/controls/Switch.svelte';
  import { attempt } from '../shared/feedback/toast.svelte';
  import { switched, type Options } from './options.svelte';
  import ToolSwitches from './ToolSwitches.svelte';

  interface Source {
    name: string;
    tools: Pick<ToolSpec, 'name' | 'title' | 'description'>[];
    icon: Icon;
    areHandlers?: boolean;
    server?: ServerView;
  }

  const { options, search }: { options: Options; search: string } = $props();
  const tools = keepFresh(new Resource(() => request('list_tools')), 'scripts_changed');
  const scripts = keepFresh(new Resource(() => request('list_scripts')), 'scripts_changed');
  const servers = keepFresh(new Resource(() => request('list_servers')), 'servers_changed');

  const wanted = $derived(search.toLowerCase().split(/\s+/).filter(Boolean));
  const own = $derived((tools.value ?? []).filter(({ server }) => server === null));
  const isSaved = (tool: ToolSpec) => scripts.value?.some(({ name }) => name === tool.name);
  const handlers = $derived(
    (scripts.value ?? []).flatMap(({ name, script, is_enabled }) =>
      script?.kind === 'handler' && is_enabled ? { name, title: name, description: script.description } : [],
    ),
  );
  const sources: Source[] = $derived([
    ...[
      { name: 'Built in', icon: Wrench, tools: own.filter((tool) => !isSaved(tool)) },
      { name: 'Library', icon: LibraryBig, tools: own.filter(isSaved) },
      { name: 'Handlers', icon: Radio, tools: handlers, areHandlers: true },
    ].filter((source) => source.tools.length > 0),
    ...(servers.value ?? []).map((server) => ({ name: server.name, icon: Plug, tools: server.tools, server })),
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

  function flip(list: 'servers_off' | 'tools_off' | 'handlers_off', name: string, on: boolean) {
    attempt(() => options.change((before) => ({ [list]: switched(before[list], name, on) })));
  }
</script>

{#if options.value}
  {const chosen = $derived(options.value)}
  {#each found as { name, tools: offered, server, icon: Glyph, areHandlers } (`${server !== undefined}:${name}`)}
    {const list = $derived(areHandlers ? 'handlers_off' : 'tools_off')}
    {const isOff = $derived(server !== undefined && chosen.servers_off.includes(name))}
    {const on = $derived(offered.filter((tool) => !chosen[list].includes(tool.name)).length)}
    {#snippet summary()}
      <Glyph size={15} />
      <span class="name truncate">{name}</span>
      {on < offered.length ? `${on} of ` : ''}{count(offered.length, areHandlers ? 'handler' : 'tool')}
    {/snippet}
    {#snippet switches()}
      <ToolSwitches
        tools={offered}
        off={chosen[list]}
        disabled={isOff}
        onchange={(tool: string, on: boolean) => flip(list, tool, on)}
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
  <Loaded resource={scripts} what="the Library" />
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
