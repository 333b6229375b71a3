<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { AppStatus } from './api/bindings';
  import { onEvent } from './api/client';
  import { Chats } from './chat/chats.svelte';
  import ChatView from './chat/ChatView.svelte';
  import Library from './library/Library.svelte';
  import Settings from './settings/Settings.svelte';
  import { navigation } from './shared/navigation.svelte';
  import { preferences } from './shared/preferences';
  import { keepFresh } from './shared/resource.svelte';
  import Sidebar from './sidebar/Sidebar.svelte';
  import Welcome from './welcome/Welcome.svelte';

  const { status, onrefresh }: { status: AppStatus; onrefresh: () => void } = $props();
  const chats = new Chats();
  keepFresh(preferences, 'settings_changed');

  // Saving a key ends the first run at once, but the screen stays until the key has been checked.
  let welcoming = $state(untrack(() => status.first_run));

  onMount(() => {
    void chats.list.load();
    return onEvent((event) => chats.receive(event));
  });

  function onkeydown(event: KeyboardEvent) {
    if (welcoming || !(event.ctrlKey || event.metaKey) || document.querySelector('[role="dialog"]')) return;
    if (event.key === 'n') {
      navigation.closeSettings();
      chats.startNew();
    } else if (event.key === ',') {
      navigation.openSettings();
    } else {
      return;
    }
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} onfocus={preferences.load} />

{#if welcoming && status.provider}
  <Welcome provider={status.provider} ondone={() => (welcoming = false)} />
{:else}
  <div class="shell">
    {#if navigation.settingsPage}
      <Settings page={navigation.settingsPage} {status} />
    {:else if navigation.libraryPlace}
      <Library place={navigation.libraryPlace} />
    {:else}
      <Sidebar {chats} offline={status.offline} />
      <ChatView {chats} {status} {onrefresh} />
    {/if}
  </div>
{/if}

<style>
  .shell {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(200px, 22vw, 264px) minmax(0, 1fr);
    height: 100%;
  }
</style>
