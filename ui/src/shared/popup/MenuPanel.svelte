<script lang="ts">
  import { DropdownMenu } from 'bits-ui';
  import type { Action } from './action';
  import type { Opened } from './opened';

  interface Props extends Opened {
    label: string;
    actions: Action[];
    side: 'top' | 'bottom';
  }

  const { anchor, byKeyboard, close, label, actions, side }: Props = $props();
  let menu = $state<HTMLElement | null>(null);

  function focusFirst() {
    if (byKeyboard) menu?.querySelector<HTMLElement>('[role=menuitem]')?.focus();
  }

  /** The button closes it by itself. */
  function onInteractOutside(event: PointerEvent) {
    if (event.target instanceof Node && anchor.contains(event.target)) event.preventDefault();
  }

  /** The key then moves on from the button. */
  function onkeydowncapture(event: KeyboardEvent) {
    if (event.key !== 'Tab') return;
    event.stopPropagation();
    anchor.focus();
    close();
  }
</script>

<DropdownMenu.Root bind:open={() => true, close}>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      bind:ref={menu}
      class="popup"
      aria-label={label}
      customAnchor={anchor}
      {side}
      align={side === 'top' ? 'start' : 'end'}
      sideOffset={4}
      collisionPadding={8}
      onfocus={focusFirst}
      {onInteractOutside}
      {onkeydowncapture}
    >
      {#each actions as action (action.label)}
        <DropdownMenu.Item class={['popup-item', { danger: action.danger }]} onSelect={action.run}>
          <action.icon size={14} />{action.label}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
