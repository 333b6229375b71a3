<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon } from '../icons';

  interface Props {
    icon: Icon;
    title: string;
    detail: string;
    children?: Snippet;
  }

  const { icon: Glyph, title, detail, children }: Props = $props();
</script>

<div class="empty">
  <span class="glyph"><Glyph size={18} /></span>
  <p class="title">{title}</p>
  <p class="hint">{detail}</p>
  {#if children}<div class="action">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 2px;
    max-width: 400px;
    margin-inline: auto;
    padding: 32px 16px;
    text-align: center;
    text-wrap: balance;
  }

  .glyph {
    display: grid;
    place-items: center;
    width: 40px;
    height: 40px;
    margin-bottom: 10px;
    border-radius: var(--radius-lg);
    background: var(--tint);
    color: var(--muted);
  }

  .title {
    font-weight: 500;
  }

  .action {
    margin-top: 14px;
  }
</style>
