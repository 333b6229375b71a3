<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { drawIcon } from '../icons/draw-icon';
  import type { Icon } from '../icons';

  interface Props extends HTMLButtonAttributes {
    icon: Icon;
    label: string;
  }

  const { icon, label, ...rest }: Props = $props();
</script>

<button type="button" {...rest} class="icon-button" aria-label={label} title={label} {@attach drawIcon(icon)}></button>

<style>
  .icon-button {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: var(--radius-sm);
    color: var(--muted);
  }

  .icon-button:is(:enabled:hover, [aria-expanded='true']) {
    background: var(--tint-strong);
    color: var(--text);
  }

  .icon-button:disabled {
    opacity: 0.45;
  }
</style>
