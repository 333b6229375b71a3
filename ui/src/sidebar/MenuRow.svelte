<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Action } from '../shared/popup/action';
  import ActionMenu from '../shared/popup/ActionMenu.svelte';

  interface Props {
    name: string;
    current?: boolean;
    indented?: boolean;
    actions: Action[];
    children: Snippet;
  }

  const { name, current, indented, actions, children }: Props = $props();
  let open = $state(false);

  function oncontextmenu(event: MouseEvent) {
    event.preventDefault();
    open = true;
  }
</script>

<div class={['row', { current, indented }]} role="presentation" {oncontextmenu}>
  {@render children()}
  <span class="menu"><ActionMenu label="Actions for {name}" {actions} bind:open /></span>
</div>

<style>
  .row {
    position: relative;
    border-radius: var(--radius);
  }

  .row:hover {
    background: var(--tint);
  }

  .row.current {
    background: var(--tint-strong);
  }

  .indented {
    margin-left: 14px;
  }

  .menu {
    position: absolute;
    top: 2px;
    right: 3px;
    display: flex;
    opacity: 0;
  }

  .row:is(:hover, :focus-within, :has(.menu :global([aria-expanded='true']))) {
    --menu-room: 22px;

    .menu {
      opacity: 1;
    }
  }
</style>
