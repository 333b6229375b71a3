import type { ChatFolder, ChatListing, Filing } from '../api/bindings';
import type { Chats } from '../chat/chats.svelte';
import type { Action } from '../shared/popup/action';
import { Archive, ArchiveRestore, Download, FolderInput, Pencil, Pin, PinOff, Trash, Undo } from '../shared/icons';
import { announce, attempt } from '../shared/feedback/toast.svelte';
import { file } from './filing';

/** What the sidebar is asking in a dialog. */
export type Asking =
  | { to: 'rename' | 'move' | 'export' | 'delete'; chat: ChatListing }
  | { to: 'edit folder' | 'delete folder'; folder: ChatFolder }
  | { to: 'empty trash' };

export function chatActions(chat: ChatListing, chats: Chats, ask: (asking: Asking) => void): Action[] {
  const refile = (change: Partial<Filing>) => () => attempt(() => file(chat, change));
  const putAway = (change: Partial<Filing>, title: string) => () =>
    attempt(async () => {
      await file(chat, change);
      if (change.trashed && chats.current?.id === chat.id) chats.startNew();
      announce({ title, detail: chat.title, undo: () => file(chat, {}) });
    });

  if (chat.trashed) {
    return [
      { label: 'Restore', icon: Undo, run: refile({ trashed: false }) },
      { label: 'Delete for good', icon: Trash, danger: true, run: () => ask({ to: 'delete', chat }) },
    ];
  }
  const placing: Action[] = chat.archived
    ? [{ label: 'Unarchive', icon: ArchiveRestore, run: refile({ archived: false }) }]
    : [
        {
          label: chat.pinned ? 'Unpin' : 'Pin',
          icon: chat.pinned ? PinOff : Pin,
          run: refile({ pinned: !chat.pinned }),
        },
        { label: 'Move to folder', icon: FolderInput, run: () => ask({ to: 'move', chat }) },
        { label: 'Archive', icon: Archive, run: putAway({ archived: true }, 'Archived.') },
      ];
  return [
    { label: 'Rename', icon: Pencil, run: () => ask({ to: 'rename', chat }) },
    ...placing,
    { label: 'Export', icon: Download, run: () => ask({ to: 'export', chat }) },
    { label: 'Delete', icon: Trash, danger: true, run: putAway({ trashed: true }, 'Moved to the trash.') },
  ];
}
