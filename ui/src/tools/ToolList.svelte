<script lang="ts">
  import type { ToolSpec } from '../api/bindings';
  import Badge from '../shared/Badge.svelte';

  const { tools }: { tools: ToolSpec[] } = $props();
</script>

<ul class="stack">
  {#each tools as tool (tool.name)}
    <li>
      <p class="cluster">
        <span class="truncate" title={tool.name}>{tool.title}</span>
        {#if tool.read_only}<Badge>Read-only</Badge>{/if}
      </p>
      <p class="description" title={tool.description}>{tool.description}</p>
    </li>
  {:else}
    <li class="hint">It offers no tools at the moment.</li>
  {/each}
</ul>

<style>
  ul {
    gap: 8px;
  }

  .description {
    display: -webkit-box;
    overflow: hidden;
    color: var(--muted);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
