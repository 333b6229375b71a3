<script lang="ts">
  import type { ServerDetails, ServerView } from '../api/bindings';
  import { request } from '../api/client';
  import Loaded from '../shared/loading/Loaded.svelte';
  import PlainText from '../shared/text/PlainText.svelte';
  import { Detail, keepFresh } from '../shared/loading/resource.svelte';

  const KINDS = { http: 'Streamable HTTP', sse: 'HTTP with SSE' };

  const { server }: { server: ServerView } = $props();
  const details = keepFresh(new Detail(() => request('server_details', { name: server.name })), 'servers_changed');
  const remote = $derived(server.transport?.type === 'remote' ? server.transport : null);

  /** Shows where an argument with blanks begins and ends. */
  const quoted = (word: string) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word));
</script>

{#snippet fact(name: string, value: string)}
  {#if value}<dt>{name}</dt>
    <dd><code>{value}</code></dd>{/if}
{/snippet}

<Loaded resource={details} what="the details">
  {#snippet children({ command, instructions }: ServerDetails)}
    <dl>
      {#if command}
        {@render fact('Command', [command.program, ...command.args].map(quoted).join(' '))}
        {@render fact('Folder', command.folder)}
        {@render fact('Environment', command.variables.join(', '))}
      {:else if remote}
        {@render fact('Address', remote.url)}
        {@render fact('Headers', Object.keys(remote.headers).join(', '))}
        <dt>Transport</dt>
        <dd>{remote.kind ? KINDS[remote.kind] : 'Detected when it connects'}</dd>
      {/if}
      {#if server.state === 'ready'}{@render fact('Protocol', server.protocol)}{/if}
      <dt>Instructions</dt>
      <dd>
        {#if instructions}
          <PlainText label="Instructions for the model" text={instructions} />
        {:else}
          {server.state === 'ready' ? 'It gives the model none.' : 'None known.'}
        {/if}
      </dd>
    </dl>
  {/snippet}
</Loaded>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 6px 16px;
    overflow-wrap: anywhere;
  }

  dt {
    align-self: start;
    color: var(--muted);
    white-space: nowrap;
  }
</style>
