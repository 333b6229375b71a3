<script lang="ts">
  import type { ToolSpec } from '../api/bindings';
  import Badge from '../shared/feedback/Badge.svelte';
  import Button from '../shared/controls/Button.svelte';

  const { tools, ontry }: { tools: ToolSpec[]; ontry?: (tool: ToolSpec) => void } = $props();
</script>

<ul class="stack">
  {#each tools as tool (tool.name)}
    <li class="tool">
      <div>
        <p class="cluster">
          <span class="truncate" title={tool.name}>{tool.title}</span>
          {#if tool.read_only}<Badge>Read-only</Badge>{/if}
        </p>
        <p class="description clamp-lines" title={tool.description}>{tool.description}</p>
      </div>
      {#if ontry}<Button small aria-label="Try it: {tool.title}" onclick={() => ontry(tool)}>Try it</Button>{/if}
    </li>
  {:else}
    <li class="hint">It offers no tools at the moment.</li>
  {/each}
</ul>

<style>
  ul {
    gap: 8px;
  }

  .tool {
    display: flex;
    align-items: center;
    gap: 12px;
  }

  div {
    flex: 1;
    min-width: 0;
  }

  .description {
    --lines: 2;

    color: var(--muted);
    font-size: var(--text-xs);
  }
</style>
