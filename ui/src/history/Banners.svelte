<script lang="ts">
  import type { Chats } from '../chat/chats.svelte';
  import Button from '../shared/controls/Button.svelte';
  import Notice from '../shared/feedback/Notice.svelte';
  import { attempt, keepClear } from '../shared/feedback/toast.svelte';
  import { file } from '../sidebar/filing';
  import { importing } from './importing.svelte';

  interface Props {
    chats: Chats;
    /** Another app's history, which is waiting to be imported. */
    offer: string | null;
    /** The name of the folder that a new chat would start in. */
    folder?: string;
  }

  const { chats, offer, folder }: Props = $props();
  let declined = $state(false);
</script>

{#if chats.listing?.trashed}
  {const chat = $derived(chats.listing)}
  <aside aria-label="Trashed chat" {@attach keepClear}>
    <Notice tone="warning" title="This chat is in the trash.">
      {#snippet actions()}
        <Button small onclick={() => attempt(() => file(chat, { trashed: false }))}>Restore</Button>
      {/snippet}
    </Notice>
  </aside>
{:else if chats.listing?.archived}
  {const chat = $derived(chats.listing)}
  <aside aria-label="Archived chat" {@attach keepClear}>
    <Notice tone="info" title="This chat is archived.">
      {#snippet actions()}
        <Button small onclick={() => attempt(() => file(chat, { archived: false }))}>Unarchive</Button>
      {/snippet}
    </Notice>
  </aside>
{:else if !chats.current && folder}
  <aside aria-label="Folder" {@attach keepClear}>
    <Notice tone="info" title="This chat will be in “{folder}”." ondismiss={() => chats.startNew()} />
  </aside>
{:else if !chats.current && offer && !declined}
  <aside aria-label="Earlier chats" {@attach keepClear}>
    <Notice
      tone="info"
      title="Bring in your chats from the Streamlit app?"
      detail="Errand only reads {offer}"
      ondismiss={() => (declined = true)}
    >
      {#snippet actions()}<Button small onclick={() => importing.start('offered')}>Import</Button>{/snippet}
    </Notice>
  </aside>
{/if}

<style>
  aside {
    padding: 8px var(--gutter) 0;
  }
</style>
