<script lang="ts">
  import type { ScriptView } from '../../api/bindings';
  import { request } from '../../api/client';
  import ActionMenu from '../../shared/popup/ActionMenu.svelte';
  import Button from '../../shared/controls/Button.svelte';
  import FormDialog from '../../shared/dialogs/FormDialog.svelte';
  import { Download, Pause, Pencil, Play, Trash } from '../../shared/icons';
  import Modal from '../../shared/dialogs/Modal.svelte';
  import { navigation } from '../../shared/state/navigation.svelte';
  import Switch from '../../shared/controls/Switch.svelte';
  import { attempt } from '../../shared/feedback/toast.svelte';
  import { drafts } from '../editor/drafts.svelte';
  import ScriptTrial from '../run/ScriptTrial.svelte';

  const { view }: { view: ScriptView } = $props();
  const { name, script, problem, is_enabled, is_paused } = $derived(view);
  let dialog = $state<'try' | 'delete'>();
  const close = () => (dialog = undefined);

  const pausing = $derived({
    label: is_paused ? 'Resume its schedule' : 'Pause its schedule',
    icon: is_paused ? Play : Pause,
    run: togglePause,
  });
  const actions = $derived([
    ...(script
      ? [
          { label: 'Edit', icon: Pencil, run: () => drafts.edit(script, name) },
          ...(script.schedule ? [pausing] : []),
          { label: 'Export…', icon: Download, run: () => attempt(() => request('export_script', { name })) },
        ]
      : []),
    { label: 'Delete', icon: Trash, danger: true, run: askToDelete },
  ]);

  function togglePause(): void {
    attempt(() => request('set_script_paused', { name, paused: !is_paused }));
  }

  function askToDelete(): void {
    dialog = 'delete';
  }

  async function remove() {
    await request('remove_script', { name });
    if (navigation.libraryPlace?.page === 'script') navigation.openLibrary();
  }
</script>

{#if script && problem}
  <Button small variant="primary" aria-label="Review {name}" onclick={() => attempt(() => drafts.review(script, name))}>
    Review
  </Button>
{:else if script}
  <Button small aria-label="Try it: {name}" onclick={() => (dialog = 'try')}>Try it</Button>
{/if}
<Switch
  label="Use {name}"
  checked={is_enabled}
  onchange={(enabled: boolean) => attempt(() => request('set_script_enabled', { name, enabled }))}
/>
<ActionMenu label="Actions for {name}" {actions} />

{#if dialog === 'try' && script}
  {const asSaved = $derived(is_enabled && script.kind !== 'handler')}
  <Modal
    wide
    title={name}
    description="{script.description} {asSaved
      ? 'The run is real.'
      : 'This is a trial: nothing that it stores is kept.'}"
    onclose={close}
  >
    <ScriptTrial {script} {asSaved} />
    {#snippet buttons()}<Button onclick={close}>Close</Button>{/snippet}
  </Modal>
{:else if dialog === 'delete'}
  <FormDialog
    title="Delete {name}?"
    description="Its file, earlier versions, stored values and run history will be gone for good."
    action="Delete"
    destructive
    onsubmit={remove}
    onclose={close}
  />
{/if}
