<!-- A button and the panel that it opens. Until then it costs no more than the button, and each row and reply has one. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { createAttachmentKey } from 'svelte/attachments';
  import type { DeferredCode } from '../loading/deferred-code';
  import Deferred from '../loading/Deferred.svelte';
  import type { Opened } from './opened';

  interface Props {
    kind: 'menu' | 'dialog';
    open?: boolean;
    onopen?: () => void;
    /** Draws the button, with the attributes that it is given. */
    trigger: Snippet<[Record<string, unknown>]>;
    panel: Snippet<[Opened, DeferredCode]>;
  }

  let { kind, open = $bindable(false), onopen, trigger, panel }: Props = $props();
  let anchor = $state<HTMLElement>();
  let byKeyboard = $state(false);
  const anchoring = { [createAttachmentKey()]: (button: HTMLElement) => void (anchor = button) };

  function toggle({ detail }: UIEvent) {
    // The panel gives the focus back to where it was, and Safari's engine doesn't focus a button that is clicked.
    anchor?.focus();
    [open, byKeyboard] = [!open, detail === 0];
    if (open) onopen?.();
  }

  function onkeydown(event: KeyboardEvent) {
    if (kind !== 'menu' || event.key !== 'ArrowDown' || open) return;
    event.preventDefault();
    toggle(event);
  }

  function close() {
    [open, byKeyboard] = [false, false];
  }
</script>

{@render trigger({ ...anchoring, 'aria-haspopup': kind, 'aria-expanded': open, onclick: toggle, onkeydown })}
{#if open && anchor}
  {const opened = $derived({ anchor, byKeyboard, close })}
  <Deferred>
    {#snippet children(code: DeferredCode)}{@render panel(opened, code)}{/snippet}
  </Deferred>
{/if}
