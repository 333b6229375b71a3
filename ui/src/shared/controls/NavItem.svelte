<script lang="ts">
  import type { Icon } from '../icons';
  import { MODIFIER } from '../input/platform';

  interface Props {
    icon: Icon;
    label: string;
    current?: boolean;
    /** The key that does the same, together with Ctrl or Cmd. */
    shortcut?: string;
    onclick: () => void;
  }

  const { icon: Glyph, label, current, shortcut, onclick }: Props = $props();
</script>

<button type="button" aria-current={current ? 'page' : undefined} {onclick}>
  <Glyph />
  {label}
  {#if shortcut}<kbd aria-hidden="true">{MODIFIER}{shortcut}</kbd>{/if}
</button>

<style>
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 10px;
    height: 34px;
    padding-inline: 10px;
    border-radius: var(--radius);
    font-weight: 500;
  }

  button:hover {
    background: var(--tint);
  }

  button[aria-current] {
    background: var(--tint-strong);
  }

  kbd {
    margin-left: auto;
    color: var(--muted);
    font: var(--text-xs) var(--font);
    visibility: hidden;
  }

  button:is(:hover, :focus-visible) kbd {
    visibility: visible;
  }
</style>
