<script lang="ts">
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import IconButton from '../../shared/IconButton.svelte';
  import { X } from '../../shared/icons';

  interface Props {
    title: string;
    onclose: () => void;
    /** The map, and the list that goes beside it. */
    children: Snippet;
  }

  const { title, onclose, children }: Props = $props();
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <div class="scrim"></div>
    <Dialog.Content>
      {#snippet child({ props })}
        <div {...props} class="dialog card-surface">
          <header>
            <Dialog.Title level={2} class="truncate">{title}</Dialog.Title>
            <IconButton icon={X} label="Close map" onclick={onclose} />
          </header>
          {@render children()}
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .dialog {
    position: fixed;
    inset: 16px;
    z-index: 20;
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) clamp(280px, 30%, 400px);
    box-shadow: var(--shadow-popup);
  }

  .dialog > :global(:last-child) {
    overflow-y: auto;
    border-left: 1px solid var(--line);
  }

  header {
    display: flex;
    grid-column: 1 / -1;
    align-items: center;
    justify-content: space-between;
    padding: 8px 10px 8px 16px;
    border-bottom: 1px solid var(--line);
    font-weight: 600;
  }
</style>
