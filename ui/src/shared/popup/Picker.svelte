<script lang="ts">
  import type { ComponentProps, Snippet } from 'svelte';
  import type { DeferredCode } from '../loading/deferred-code';
  import type { Opened } from './opened';
  import Popup from './Popup.svelte';

  interface Props extends Omit<ComponentProps<DeferredCode['PickerPanel']>, keyof Opened> {
    onopen: () => void;
    trigger: Snippet<[Record<string, unknown>]>;
  }

  const { onopen, trigger, ...rest }: Props = $props();
</script>

<Popup kind="dialog" {onopen} {trigger}>
  {#snippet panel(opened: Opened, { PickerPanel }: DeferredCode)}<PickerPanel {...rest} {...opened} />{/snippet}
</Popup>
