<script lang="ts">
  import Button from '../shared/controls/Button.svelte';
  import Modal from '../shared/dialogs/Modal.svelte';
  import { IS_WINDOWS, MODIFIER } from '../shared/input/platform';
  import { getCommands } from './commands.svelte';

  const { onclose }: { onclose: () => void } = $props();

  const shortcuts = [
    ...getCommands().all.flatMap(({ label, key }) => (key ? { label, keys: MODIFIER + key } : [])),
    ...(IS_WINDOWS ? [] : [{ label: 'Quit', keys: `${MODIFIER}Q` }]),
    { label: 'Send the message', keys: 'Enter' },
    { label: 'Break the line', keys: 'Shift+Enter' },
    { label: 'Commands and prompts', keys: '/' },
    { label: 'Scroll the chat', keys: 'PgUp, PgDn' },
    { label: 'Stop the reply', keys: 'Esc' },
    { label: 'Close a dialog or menu', keys: 'Esc' },
  ];
</script>

<Modal title="Keyboard shortcuts" wide {onclose}>
  <dl>
    {#each shortcuts as { label, keys } (label)}
      <div>
        <dt>{label}</dt>
        <dd><kbd>{keys}</kbd></dd>
      </div>
    {/each}
  </dl>
  {#snippet buttons()}<Button onclick={onclose}>Close</Button>{/snippet}
</Modal>

<style>
  dl {
    columns: 240px;
    column-gap: 36px;
  }

  div {
    display: flex;
    justify-content: space-between;
    padding-block: 6px;
    break-inside: avoid;
  }

  kbd {
    padding: 2px 7px;
    border-radius: var(--radius-sm);
    background: var(--tint-strong);
    font: var(--text-xs) var(--font);
  }
</style>
