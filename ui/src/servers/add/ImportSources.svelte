<script lang="ts">
  import type { AppList } from '../../api/bindings';
  import { request } from '../../api/client';
  import EmptyState from '../../shared/feedback/EmptyState.svelte';
  import { ChevronRight, Download } from '../../shared/icons';
  import Loaded from '../../shared/loading/Loaded.svelte';
  import { keepFresh, Resource } from '../../shared/loading/resource.svelte';

  const { onchoose }: { onchoose: (path: string) => void } = $props();
  const lists = keepFresh(new Resource(() => request('list_server_sources')));
</script>

<Loaded resource={lists} what="other apps' lists">
  {#snippet children(found: AppList[])}
    {#each found as { app, path } (path)}
      <button type="button" onclick={() => onchoose(path)}>
        <span class="words"><span class="app">{app}</span> <span class="hint truncate" title={path}>{path}</span></span>
        <ChevronRight size={15} />
      </button>
    {:else}
      <EmptyState
        icon={Download}
        title="No other app's list was found"
        detail="Errand looked for Claude Desktop, Claude Code, Cursor, VS Code, Windsurf, Cline, Zed, Gemini CLI and Codex."
      />
    {/each}
  {/snippet}
</Loaded>

<style>
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    padding: 8px 14px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
  }

  button:hover {
    background: var(--tint);
  }

  .words {
    display: grid;
    flex: 1;
  }

  .app {
    font-weight: 500;
  }
</style>
