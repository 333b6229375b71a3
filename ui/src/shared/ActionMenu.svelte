<script lang="ts">
  import { DropdownMenu } from 'bits-ui';
  import IconButton from './IconButton.svelte';
  import { Ellipsis, type Icon } from './icons';

  interface Props {
    label: string;
    actions: { label: string; icon: Icon; danger?: boolean; run: () => void }[];
  }

  const { label, actions }: Props = $props();
</script>

<DropdownMenu.Root>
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
