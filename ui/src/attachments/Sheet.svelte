<script lang="ts">
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import IconButton from '../shared/IconButton.svelte';
  import { X } from '../shared/icons';

  const { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } = $props();
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <div class="scrim"></div>
    <Dialog.Content>
      {#snippet child({ props })}
        <div {...props} class="sheet">
          <Dialog.Title level={2} class="truncate" {title}>{title}</Dialog.Title>
          <div class="body">{@render children()}</div>
          <!-- Last, so that the keyboard starts in the content. -->
          <div class="close"><IconButton icon={X} label="Close" onclick={onclose} /></div>
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .sheet {
    position: fixed;
    inset: 0;
    z-index: 20;
    width: fit-content;
    min-width: 320px;
    max-width: calc(100vw - 48px);
    height: fit-content;
    margin: auto;
    padding: 14px 16px 16px;
    border: 1px solid var(--line);
    border-radius: var(--radius-xl);
    background: var(--raised);
    box-shadow: var(--shadow-popup);
  }

  /* The content alone decides the width. */
  .sheet > :global([role='heading']) {
    width: 0;
    min-width: 100%;
    padding-right: 36px;
    font-size: 16px;
    font-weight: 600;
  }

  .body {
    margin-top: 12px;
  }

  .close {
    position: absolute;
    top: 12px;
    right: 12px;
  }
</style>
