<script lang="ts">
  import { argumentEntries } from './describe';

  const { args }: { args: unknown } = $props();
  const entries = $derived(argumentEntries(args));
</script>

{#if entries.length === 0}
  <p class="hint">No arguments</p>
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what has focus) -->
  <div class="well" role="group" aria-label="Arguments" tabindex="0">
    <dl>
      {#each entries as [name, value] (name)}
        <dt>{name}</dt>
        <dd>{value}</dd>
      {/each}
    </dl>
  </div>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) 1fr;
    gap: 1px 16px;
    padding: 8px 12px;
  }

  dt {
    color: var(--muted);
  }
</style>
