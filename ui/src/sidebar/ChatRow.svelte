<script lang="ts">
  import type { ChatListing } from '../api/bindings';
  import ActionMenu from '../shared/ActionMenu.svelte';
  import { count, moment } from '../shared/format';
  import { CircleAlert, Hand, Pencil, Trash } from '../shared/icons';
  import Spinner from '../shared/Spinner.svelte';

  interface Props {
    chat: ChatListing;
    current: boolean;
    now: Date;
    onopen: () => void;
    onrename: () => void;
    ondelete: () => void;
  }

  const { chat, current, now, onopen, onrename, ondelete }: Props = $props();
</script>

<li class={{ current }}>
  <button type="button" aria-current={current ? 'page' : undefined} title={chat.title} onclick={onopen}>
    <span class="title truncate" dir="auto">{chat.title}</span>
    <span class="facts">
      {#if chat.waiting}
        <span class="mark attention"><Hand size={13} />Waiting for you</span>
      {:else if chat.status === 'running'}
        <span class="mark"><Spinner />Working</span>
      {:else}
        {#if chat.status === 'interrupted' || chat.status === 'failed'}
          <span class="mark attention" role="img" aria-label={chat.status}><CircleAlert size={13} /></span>
        {/if}
        <span class="truncate">{moment(chat.updated_at, now)} · {count(chat.message_count, 'message')}</span>
      {/if}
    </span>
  </button>
  <span class="menu">
    <ActionMenu
      label="Actions for {chat.title}"
      actions={[
        { label: 'Rename', icon: Pencil, run: onrename },
        { label: 'Delete', icon: Trash, danger: true, run: ondelete },
      ]}
    />
  </span>
</li>

<style>
  li {
    position: relative;
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--tint);
  }

  li.current {
    background: var(--tint-strong);
  }

  button {
    display: grid;
    width: 100%;
    padding: 6px 10px;
    border-radius: inherit;
  }

  .title {
    font-size: 13.5px;
  }

  .facts,
  .mark {
    display: flex;
    align-items: center;
    gap: 5px;
    min-width: 0;
    color: var(--muted);
    font-size: var(--text-xs);
  }

  .mark {
    flex: none;
    color: var(--accent-text);
  }

  .attention {
    color: var(--warning);
  }

  .menu {
    position: absolute;
    top: 3px;
    right: 3px;
    display: flex;
    opacity: 0;
  }

  li:is(:hover, :focus-within, :has(:global([aria-expanded='true']))) {
    .menu {
      opacity: 1;
    }

    .title {
      margin-right: 22px;
    }
  }
</style>
