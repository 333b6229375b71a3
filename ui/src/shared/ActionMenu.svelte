<script lang="ts">
  import { DropdownMenu } from 'bits-ui';
  import type { Action } from './action';
  import IconButton from './IconButton.svelte';
  import { Ellipsis } from './icons';

  interface Props {
    label: string;
    actions: Action[];
    open?: boolean;
  }

  let { label, actions, open = $bindable(false) }: Props = $props();
</script>

<DropdownMenu.Root bind:open>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}<IconButton {...props} icon={Ellipsis} {label} />{/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content class="popup" align="end" sideOffset={4} collisionPadding={8} aria-label={label}>
      {#each actions as action (action.label)}
        <DropdownMenu.Item class={['popup-item', { danger: action.danger }]} onSelect={action.run}>
          <action.icon size={14} />{action.label}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
