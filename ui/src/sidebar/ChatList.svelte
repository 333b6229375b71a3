<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { Virtualizer } from 'virtua/svelte';
  import type { ChatFolder } from '../api/bindings';
  import type { Chats } from '../chat/chats.svelte';
  import type { Action } from '../shared/popup/action';
  import EmptyState from '../shared/feedback/EmptyState.svelte';
  import { Archive, MessageSquare, Pencil, SquarePen, Trash } from '../shared/icons';
  import Loading from '../shared/feedback/Loading.svelte';
  import { chatActions, type Asking } from './actions';
  import ChatRow from './ChatRow.svelte';
  import FolderRow from './FolderRow.svelte';
  import type { Lists } from './lists.svelte';
  import { toRows, type Row } from './rows';

  const CLOCK_MS = 60_000;
  const EMPTY = {
    chats: { icon: MessageSquare, title: 'No chats yet', detail: 'They are kept here, on this computer.' },
    archive: {
      icon: Archive,
      title: 'Nothing is archived',
      detail: 'Archived chats leave the list, and search still finds them.',
    },
    trash: { icon: Trash, title: 'The trash is empty', detail: 'Deleted chats stay here until you empty it.' },
  };

  const { chats, lists, ask }: { chats: Chats; lists: Lists; ask: (asking: Asking) => void } = $props();
  let now = $state.raw(new Date());
  const rows = $derived(toRows(lists.contents.value?.sections ?? [], now));

  onMount(() => {
    const clock = setInterval(() => (now = new Date()), CLOCK_MS);
    return () => clearInterval(clock);
  });

  function folderActions(folder: ChatFolder): Action[] {
    const startNew = () => {
      lists.setOpen(folder.id, true);
      chats.startNew(folder.id);
    };
    return [
      { label: 'New chat here', icon: SquarePen, run: startNew },
      { label: 'Name and instructions', icon: Pencil, run: () => ask({ to: 'edit folder', folder }) },
      { label: 'Delete folder', icon: Trash, danger: true, run: () => ask({ to: 'delete folder', folder }) },
    ];
  }
</script>

{#if rows.length === 0}
  <EmptyState {...EMPTY[lists.view]} />
{:else}
  <div class="scroller" data-focus-rows=".row > button">
    <Virtualizer data={rows} getKey={({ key }: Row) => key} bufferSize={300}>
      {#snippet children(row: Row)}
        <div class="item">
          {#if row.kind === 'heading'}
            <h3 class="list-heading">{row.text}</h3>
          {:else if row.kind === 'folder'}
            <FolderRow
              name={row.folder.name}
              contents={row.contents}
              isOpen={row.isOpen}
              actions={folderActions(row.folder)}
              ontoggle={() => lists.setOpen(row.folder.id, !row.isOpen)}
            />
          {:else if row.kind === 'chat'}
            <ChatRow
              chat={row.chat}
              {now}
              current={row.chat.id === chats.current?.id}
              indented={row.inFolder}
              actions={chatActions(row.chat, chats, ask)}
              onopen={() => chats.open(row.chat.id)}
            />
          {:else}
            <div {@attach () => untrack(() => lists.extend(row.place))}><Loading label="Loading older chats…" /></div>
          {/if}
        </div>
      {/snippet}
    </Virtualizer>
  </div>
{/if}

<style>
  .scroller {
    height: 100%;
    margin-inline: -8px;
    overflow-y: auto;
    overflow-anchor: none;
  }

  .item {
    padding: 1px 8px;
  }

  h3 {
    padding: 8px 10px 3px;
  }
</style>
