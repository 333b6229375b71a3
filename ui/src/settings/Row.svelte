<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, detail, children }: { title: string; detail: string; children?: Snippet } = $props();
</script>

<div class="row" role="group" aria-label={title}>
  <div class="words">
    <p class="title">{title}</p>
    <p class="hint">{detail}</p>
  </div>
  {@render children?.()}
</div>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .words {
    flex: 1;
    min-width: 0;
    margin-right: 8px;
    overflow-wrap: anywhere;
  }

  .title {
    font-weight: 500;
  }
</style>
