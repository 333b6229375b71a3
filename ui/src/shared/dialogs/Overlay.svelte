<script lang="ts">
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';

  interface Props {
    /** For one with no `Dialog.Title`. */
    label?: string;
    ignoresOutsideClicks?: boolean;
    onclose: () => void;
    /** Draws the dialog's element, with the attributes that it is given. */
    dialog: Snippet<[Record<string, unknown>]>;
  }

  const { label, ignoresOutsideClicks, onclose, dialog }: Props = $props();
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <div class="scrim"></div>
    <Dialog.Content aria-label={label} interactOutsideBehavior={ignoresOutsideClicks ? 'ignore' : 'close'}>
      {#snippet child({ props })}{@render dialog(props)}{/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .scrim {
    position: fixed;
    inset: 0;
    z-index: 20;
    background: var(--scrim);
  }
</style>
