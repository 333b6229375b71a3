<script lang="ts">
  import { Popover } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import type { Opened } from './opened';

  interface Props extends Opened {
    label: string;
    side?: 'top' | 'bottom';
    children: Snippet;
  }

  const { anchor, close, label, side, children }: Props = $props();
</script>

<Popover.Root bind:open={() => true, close}>
  <Popover.Portal>
    <Popover.Content
      class="popup wide"
      role="dialog"
      aria-label={label}
      customAnchor={anchor}
      {side}
      align="start"
      sideOffset={6}
      collisionPadding={8}
    >
      {@render children()}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>
