<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    description: string;
    actions?: Snippet;
    children: Snippet;
  }

  const { title, description, actions, children }: Props = $props();
</script>

<main>
  <div class="column stack">
    <header>
      <div class="cluster">
        <h1 tabindex="-1" {@attach (heading: HTMLElement) => heading.focus()}>{title}</h1>
        {@render actions?.()}
      </div>
      <p class="hint">{description}</p>
    </header>
    {@render children()}
  </div>
</main>

<style>
  main {
    position: relative;
    overflow-y: auto;
  }

  .column {
    --column: 660px;
    padding-block: clamp(14px, 100vh - 506px, 44px) 32px;
  }

  header {
    display: grid;
    gap: 2px;
    margin-bottom: 4px;
  }

  .column > :global(h2) {
    margin-block: 8px -4px;
  }

  h1 {
    flex: 1;
    overflow-wrap: anywhere;
    font-size: var(--text-lg);
    line-height: 34px;
  }
</style>
