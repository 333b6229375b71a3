<script lang="ts">
  import { onMount } from 'svelte';
  import type { LogLine } from '../api/bindings';
  import { request } from '../api/client';
  import FollowingScroller from '../shared/FollowingScroller.svelte';
  import Loaded from '../shared/Loaded.svelte';
  import { Resource } from '../shared/resource.svelte';

  /** No event announces a new line. */
  const REFRESH_MS = 1000;

  const { name }: { name: string } = $props();
  const log = new Resource(() => request('server_log', { name }));
  const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

  onMount(() => {
    void log.load();
    const timer = setInterval(() => {
      if (!log.loading && !log.problem) void log.load();
    }, REFRESH_MS);
    return () => clearInterval(timer);
  });
</script>

<Loaded resource={log} what="the log">
  {#snippet children(lines: LogLine[])}
    {#if lines.length === 0}
      <p class="hint">Nothing has been logged yet.</p>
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
  .well {
    display: flex;
    flex-direction: column;
    height: 180px;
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
