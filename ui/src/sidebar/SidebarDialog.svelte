<script lang="ts">
  import { untrack } from 'svelte';
  import type { ChatListing } from '../api/bindings';
  import { request } from '../api/client';
  import ExportDialog from '../history/ExportDialog.svelte';
  import Choices from '../shared/controls/Choices.svelte';
  import Field from '../shared/controls/Field.svelte';
  import FormDialog from '../shared/dialogs/FormDialog.svelte';
  import { withdrawUndo } from '../shared/feedback/toast.svelte';
  import type { Asking } from './actions';
  import { file } from './filing';
  import type { Lists } from './lists.svelte';

  const BACKUPS = 'Backups made earlier still hold';
  /** The id under which Rust makes a folder. */
  const NEW_FOLDER = '';

  const props: { asking: Asking; lists: Lists; onclose: () => void } = $props();
  const { asking, lists, onclose } = untrack(() => ({ ...props }));

  let title = $state('chat' in asking ? asking.chat.title : '');
  let destination = $state('chat' in asking ? (asking.chat.folder ?? lists.folders[0]?.id ?? NEW_FOLDER) : null);
  const folder = $state('folder' in asking ? { ...asking.folder } : { id: NEW_FOLDER, name: '', instructions: '' });

  const destinations = $derived([
    ...lists.folders.map(({ id, name }) => ({ value: id, title: name })),
    { value: NEW_FOLDER, title: 'A new folder' },
    { value: null, title: 'No folder' },
  ]);

  async function move(chat: ChatListing) {
    if (destination === NEW_FOLDER) destination = await request('save_folder', { folder });
    // A pinned chat would not show in its folder.
    await file(chat, { folder: destination, pinned: chat.pinned && destination === null });
    if (destination) lists.setOpen(destination, true);
  }
</script>

{#if asking.to === 'rename'}
  <FormDialog
    title="Rename chat"
    action="Rename"
    onsubmit={() => request('rename_chat', { chat: asking.chat.id, title })}
    {onclose}
  >
    <Field label="Title" bind:value={title} />
  </FormDialog>
{:else if asking.to === 'move'}
  <FormDialog title="Move to folder" description={title} action="Move" onsubmit={() => move(asking.chat)} {onclose}>
    <Choices
      label="Folder"
      options={destinations}
      value={destination}
      onchange={(id: string | null) => (destination = id)}
    />
    {#if destination === NEW_FOLDER}<Field label="Name" required bind:value={folder.name} />{/if}
  </FormDialog>
{:else if asking.to === 'export'}
  <ExportDialog chat={asking.chat} {onclose} />
{:else if asking.to === 'delete'}
  <FormDialog
    title="Delete this chat for good?"
    description="“{title}” will be gone, with its messages and attachments. {BACKUPS} it."
    action="Delete for good"
    destructive
    onsubmit={() => request('delete_chat', { chat: asking.chat.id }).then(withdrawUndo)}
    {onclose}
  />
{:else if asking.to === 'empty trash'}
  <FormDialog
    title="Empty the trash?"
    description="Its chats will be gone for good, with their messages and attachments. {BACKUPS} them."
    action="Empty trash"
    destructive
    onsubmit={() => request('empty_trash').then(withdrawUndo)}
    {onclose}
  />
{:else if asking.to === 'edit folder'}
  <FormDialog
    title={folder.id ? 'Edit folder' : 'New folder'}
    action={folder.id ? 'Save' : 'Create'}
    onsubmit={() => request('save_folder', { folder })}
    {onclose}
  >
    <Field label="Name" required bind:value={folder.name} />
    <Field
      label="Instructions"
      hint="The model gets these in every chat of this folder."
      rows={4}
      bind:value={folder.instructions}
    />
  </FormDialog>
{:else}
  <FormDialog
    title="Delete this folder?"
    description="“{folder.name}” and its instructions will be gone. Its chats stay."
    action="Delete folder"
    destructive
    onsubmit={() => request('remove_folder', { folder: folder.id })}
    {onclose}
  />
{/if}
