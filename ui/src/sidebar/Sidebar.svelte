<script lang="ts">
  import { onMount } from 'svelte';
  import type { ChatListing } from '../api/bindings';
  import { request } from '../api/client';
  import type { Chats } from '../chat/chats.svelte';
  import Button from '../shared/Button.svelte';
  import EmptyState from '../shared/EmptyState.svelte';
  import Field from '../shared/Field.svelte';
  import FormDialog from '../shared/FormDialog.svelte';
  import { LibraryBig, MessageSquare, Settings, SquarePen, WifiOff } from '../shared/icons';
  import Loaded from '../shared/Loaded.svelte';
  import { navigation } from '../shared/navigation.svelte';
  import NavItem from '../shared/NavItem.svelte';
  import SidePanel from '../shared/SidePanel.svelte';
  import ChatRow from './ChatRow.svelte';

  const PAGE_SIZE = 100;
  const CLOCK_MS = 60_000;

  const { chats, offline }: { chats: Chats; offline: boolean } = $props();
  let shown = $state(PAGE_SIZE);
  let now = $state.raw(new Date());
  let renaming = $state<{ chat: string; title: string } | null>(null);
  let deleting = $state.raw<ChatListing | null>(null);

  onMount(() => {
    const clock = setInterval(() => (now = new Date()), CLOCK_MS);
    return () => clearInterval(clock);
  });
</script>

<SidePanel label="Chats">
  <NavItem icon={SquarePen} label="New chat" shortcut="N" onclick={() => chats.startNew()} />

  <div class="history">
    <Loaded resource={chats.list} what="chats">
      {#snippet children(list: ChatListing[])}
        {#if list.length === 0}
          <EmptyState icon={MessageSquare} title="No chats yet" detail="They are kept here, on this computer." />
        {:else}
          <ul class="rows">
            {#each list.slice(0, shown) as chat (chat.id)}
              <ChatRow
                {chat}
                {now}
                current={chat.id === chats.current?.id}
                onopen={() => chats.open(chat.id)}
                onrename={() => (renaming = { chat: chat.id, title: chat.title })}
                ondelete={() => (deleting = chat)}
              />
            {/each}
          </ul>
          {#if list.length > shown}
            <Button small variant="quiet" onclick={() => (shown += PAGE_SIZE)}>Show older chats</Button>
          {/if}
        {/if}
      {/snippet}
    </Loaded>
  </div>

  {#if offline}<NavItem icon={WifiOff} label="Offline mode" onclick={() => navigation.openSettings('general')} />{/if}
  <NavItem icon={LibraryBig} label="Library" onclick={() => navigation.openLibrary()} />
  <NavItem icon={Settings} label="Settings" shortcut="," onclick={() => navigation.openSettings()} />
</SidePanel>

{#if renaming}
  {const change = $derived(renaming)}
  <FormDialog
    title="Rename chat"
    action="Rename"
    onsubmit={() => request('rename_chat', { ...change })}
    onclose={() => (renaming = null)}
  >
    <Field label="Title" bind:value={renaming.title} />
  </FormDialog>
{/if}

{#if deleting}
  {const { id, title } = $derived(deleting)}
  <FormDialog
    title="Delete this chat?"
    description="“{title}” and all of its messages will be gone for good."
    action="Delete"
    destructive
    onsubmit={() => chats.delete(id)}
    onclose={() => (deleting = null)}
  />
{/if}

<style>
  .history {
    container-type: inline-size;
    flex: 1;
    min-height: 0;
    margin: 4px -8px;
    padding: 2px 8px;
    overflow-y: auto;
  }

  .rows {
    display: flex;
    flex-direction: column;
    gap: 2px;
  }
</style>
