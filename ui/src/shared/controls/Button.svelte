<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { Icon } from '../icons';
  import Spinner from '../feedback/Spinner.svelte';

  interface Props extends HTMLButtonAttributes {
    variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
    small?: boolean;
    icon?: Icon;
    busy?: boolean;
  }

  const { variant = 'secondary', small, icon: Leading, busy, disabled, children, ...rest }: Props = $props();
</script>

<button type="button" {...rest} class={[variant, { small }]} disabled={busy || disabled} aria-busy={busy}>
  {#if busy}<Spinner />{:else if Leading}<Leading size={14} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 34px;
    padding-inline: 14px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
    transition: background-color var(--quick);
  }

  button:disabled {
    opacity: 0.55;
  }

  .small {
    height: 28px;
    padding-inline: 10px;
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
  }

  .primary:enabled:hover {
    background: var(--accent-hover);
  }

  .secondary {
    border-color: var(--line-strong);
    background: var(--raised);
  }

  .secondary:enabled:hover {
    background: color-mix(in srgb, var(--text) 6%, var(--raised));
  }

  .quiet {
    color: var(--muted);
  }

  .quiet:enabled:hover {
    background: var(--tint);
    color: var(--text);
  }

  .danger {
    background: var(--danger-solid);
    color: var(--on-accent);
  }

  .danger:enabled:hover {
    background: color-mix(in srgb, black 12%, var(--danger-solid));
  }
</style>
