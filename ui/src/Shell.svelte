<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { takeOpeningItem } from './address';
  import type { AppStatus } from './api/bindings';
  import { onEvent, toProblem, TRIAL_PREFIX } from './api/client';
  import { Chats } from './chat/chats.svelte';
  import ChatView from './chat/ChatView.svelte';
  import { reveal } from './chat/reveal.svelte';
  import { Commands, setCommands } from './commands/commands.svelte';
  import Banners from './history/Banners.svelte';
  import type { DeferredCode } from './shared/loading/deferred-code';
  import Deferred from './shared/loading/Deferred.svelte';
  import { navigation } from './shared/state/navigation.svelte';
  import { preferences } from './shared/state/preferences';
  import ProblemNotice from './shared/feedback/ProblemNotice.svelte';
  import { keepFresh } from './shared/loading/resource.svelte';
  import { Lists } from './sidebar/lists.svelte';
  import Sidebar from './sidebar/Sidebar.svelte';
  import { chatsWithViews } from './views/presence.svelte';

  const { status, onrefresh }: { status: AppStatus; onrefresh: () => void } = $props();
  const chats = new Chats();
  const lists = new Lists();
  keepFresh(lists.contents, 'chats_changed');
  keepFresh(preferences, 'settings_changed');

  // Saving a key ends the first run at once, but the screen stays until the key has been checked.
  let welcoming = $state(untrack(() => status.first_run));

  const commands = new Commands(
    chats,
    untrack(() => status.zoom),
    () => !(welcoming && status.provider),
  );
  setCommands(commands);

  const newChatFolder = $derived(lists.folders.find(({ id }) => id === navigation.newChatFolder));
  const showsChats = $derived(!navigation.settingsPage && !navigation.libraryPlace);
  const closeDialog = () => (commands.dialog = null);

  // The folder may be deleted before the chat's first message is sent.
  $effect(() => {
    if (!newChatFolder) navigation.newChatFolder = null;
  });

  $effect(() => {
    const { visit } = reveal;
    if (!visit) return;
    reveal.visit = null;
    untrack(() => commands.openChat(visit.chat));
    if (visit.message !== null) reveal.message = { ...visit, message: visit.message };
  });

  onMount(() => {
    const item = takeOpeningItem();
    if (item) commands.run(item);
  });
  onMount(() =>
    onEvent((event) => {
      if (event.type === 'menu') commands.runIfFree(event.item);
      else if (event.type === 'bundle_dropped') commands.openBundle(event.path);
      else chats.receive(event);
      // A chat that is written in is neither in the archive nor in the trash.
      const isWritten = event.type === 'started' && !event.chat.startsWith(TRIAL_PREFIX);
      if (isWritten && lists.view !== 'chats') void lists.show('chats');
    }),
  );
</script>

<svelte:window onkeydown={commands.onkeydown} onfocus={preferences.load} />

<!-- Settings and the Library load when they are opened, so that the launch doesn't wait for them. -->
{#snippet notLoaded(error: unknown)}
  <ProblemNotice problem={toProblem(error)} onretry={() => location.reload()} />
{/snippet}

{#if welcoming && status.provider}
  {const provider = $derived(status.provider)}
  <Deferred>
    {#snippet children({ Welcome }: DeferredCode)}<Welcome {provider} ondone={() => (welcoming = false)} />{/snippet}
  </Deferred>
{:else}
  <div class="shell">
    {#if navigation.settingsPage}
      {#await import('./settings/Settings.svelte') then { default: Settings }}
        <Settings page={navigation.settingsPage} {status} />
      {:catch error}
        {@render notLoaded(error)}
      {/await}
    {:else if navigation.libraryPlace}
      {#await import('./library/Library.svelte') then { default: Library }}
        <Library place={navigation.libraryPlace} />
      {:catch error}
        {@render notLoaded(error)}
      {/await}
    {:else}
      <Sidebar {chats} {lists} offline={status.offline} />
    {/if}
    {#if showsChats || chatsWithViews().length > 0}
      <div class="chat" style:display={showsChats ? undefined : 'none'}>
        <Banners {chats} offer={status.history_to_import} folder={newChatFolder?.name} />
        <ChatView {chats} {status} {onrefresh} escapeStops />
      </div>
    {/if}
  </div>
{/if}

{#if commands.dialog}<Deferred>
    {#snippet children({ Palette, ShortcutSheet, ExportDialog }: DeferredCode)}
      {#if commands.dialog === 'search'}
        <Palette onclose={closeDialog} />
      {:else if commands.dialog === 'shortcuts'}
        <ShortcutSheet onclose={closeDialog} />
      {:else if commands.dialog === 'export'}
        <ExportDialog onclose={closeDialog} />
      {/if}
    {/snippet}
  </Deferred>{/if}

<style>
  .shell {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(200px, 22vw, 264px) minmax(0, 1fr);
    height: 100%;
  }

  .chat {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }

  .chat > :global(main) {
    grid-row: 2;
  }
</style>
