<script lang="ts">
  import { onMount } from 'svelte';
  import type { LogLine, LogSource } from '../api/bindings';
  import { request } from '../api/client';
  import Choices from '../shared/controls/Choices.svelte';
  import CopyButton from '../shared/controls/CopyButton.svelte';
  import FollowingScroller from '../shared/scrolling/FollowingScroller.svelte';
  import Loaded from '../shared/loading/Loaded.svelte';
  import { Detail } from '../shared/loading/resource.svelte';

  /** No event announces a new line. */
  const REFRESH_MS = 1000;
  const FILTERS: { value: LogSource | null; title: string }[] = [
    { value: null, title: 'Everything' },
    { value: 'server', title: 'Its output' },
    { value: 'protocol', title: 'Requests' },
  ];

  const { name }: { name: string } = $props();
  const log = new Detail(() => request('server_log', { name }));
  const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
  let only = $state<LogSource | null>(null);

  onMount(() => {
    void log.load();
    const timer = setInterval(() => {
      if (!log.loading && !log.problem) void log.load();
    }, REFRESH_MS);
    return () => clearInterval(timer);
  });
</script>

<Loaded resource={log} what="the log">
  {#snippet children(all: LogLine[])}
    {const lines = $derived(all.filter(({ source }) => only === null || source === only))}
    {#if all.length > 0}
      <div class="bar">
        <Choices
          label="Lines to show"
          options={FILTERS}
          value={only}
          onchange={(source: LogSource | null) => (only = source)}
        />
        <CopyButton label="Copy the log" text={lines.map(({ at, text }) => `${clock.format(at)} ${text}`).join('\n')} />
      </div>
    {/if}
    {#if lines.length === 0}
      <p class="hint">Nothing {all.length > 0 ? 'of this kind' : ''} has been logged yet.</p>
    {:else}
      <div class="well">
        <FollowingScroller label="Log of {name}">
          <div class="lines">
            {#each lines as line, index (index)}
              <time>{clock.format(line.at)}</time>
              <span class={{ own: line.source !== 'server' }}>{line.text}</span>
            {/each}
          </div>
        </FollowingScroller>
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .bar {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-block: -4px;
  }

  .well {
    display: flex;
    flex-direction: column;
    height: 220px;
    overflow: hidden;
    white-space: normal;
  }

  .lines {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0 12px;
    padding: 8px 12px;
    white-space: pre-wrap;
  }

  time,
  .own {
    color: var(--muted);
  }

  time {
    white-space: nowrap;
  }
</style>
