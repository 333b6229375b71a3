<script lang="ts">
  import type { ToolSpec } from '../api/bindings';
  import Button from '../shared/controls/Button.svelte';
  import Switch from '../shared/controls/Switch.svelte';

  const PAGE = 40;

  interface Props {
    tools: Pick<ToolSpec, 'name' | 'title' | 'description'>[];
    off: string[];
    /** Their server is off, and so are they all. */
    disabled: boolean;
    onchange: (tool: string, on: boolean) => void;
  }

  const { tools, off, disabled, onchange }: Props = $props();
  let shown = $state(PAGE);
</script>

<ul class="stack">
  {#each tools.slice(0, shown) as { name, title, description } (name)}
    <li>
      <div>
        <p class="truncate" title={name}>{title}</p>
        <p class="description truncate" title={description}>{description}</p>
      </div>
      <Switch
        label={title}
        checked={!disabled && !off.includes(name)}
        {disabled}
        onchange={(on: boolean) => onchange(name, on)}
      />
    </li>
  {:else}
    <li class="hint">It offers no tools at the moment.</li>
  {/each}
</ul>
{#if tools.length > shown}
  <div><Button small onclick={() => (shown += PAGE)}>Show more ({tools.length - shown} left)</Button></div>
{/if}

<style>
  ul {
    gap: 8px;
    font-size: var(--text-sm);
  }

  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 12px;
  }

  .description {
    color: var(--muted);
    font-size: var(--text-xs);
  }
</style>
