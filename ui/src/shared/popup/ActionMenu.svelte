<script lang="ts">
  import type { Action } from './action';
  import type { DeferredCode } from '../loading/deferred-code';
  import IconButton from '../controls/IconButton.svelte';
  import { Ellipsis, type Icon } from '../icons';
  import type { Opened } from './opened';
  import Popup from './Popup.svelte';

  interface Props {
    label: string;
    actions: Action[];
    icon?: Icon;
    side?: 'top' | 'bottom';
    open?: boolean;
  }

  let { label, actions, icon = Ellipsis, side = 'bottom', open = $bindable(false) }: Props = $props();
</script>

<Popup kind="menu" bind:open>
  {#snippet trigger(props: Record<string, unknown>)}<IconButton {...props} {icon} {label} />{/snippet}
  {#snippet panel(opened: Opened, { MenuPanel }: DeferredCode)}<MenuPanel
      {...opened}
      {label}
      {actions}
      {side}
    />{/snippet}
</Popup>
