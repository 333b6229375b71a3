<script lang="ts">
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import IconButton from '../../shared/controls/IconButton.svelte';
  import { X } from '../../shared/icons';
  import Overlay from '../../shared/dialogs/Overlay.svelte';

  interface Props {
    title: string;
    onclose: () => void;
    /** The map, and the list that goes beside it. */
    children: Snippet;
  }

  const { title, onclose, children }: Props = $props();
</script>

<Overlay {onclose}>
  {#snippet dialog(props: Record<string, unknown>)}
    <div {...props} class="overlay dialog">
      <header>
        <Dialog.Title level={2} class="truncate">{title}</Dialog.Title>
        <IconButton icon={X} label="Close map" onclick={onclose} />
      </header>
      {@render children()}
    </div>
  {/snippet}
</Overlay>

<style>
  .dialog {
    inset: 16px;
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) clamp(280px, 30%, 400px);
    overflow: hidden;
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
