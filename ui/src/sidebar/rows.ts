import type { ChatFolder, ChatList, ChatListing, ChatPlace } from '../api/bindings';
import { period } from '../shared/text/format';

export interface Section extends ChatList {
  place: ChatPlace;
  folder?: ChatFolder;
  isOpen: boolean;
}

export type Row = { key: string } & (
  | { kind: 'heading'; text: string }
  | { kind: 'folder'; folder: ChatFolder; contents: string; isOpen: boolean }
  | { kind: 'chat'; chat: ChatListing; inFolder: boolean }
  | { kind: 'more'; place: ChatPlace }
);

export function placeKey(place: ChatPlace): string {
  return place.list === 'folder' ? `folder ${place.id}` : place.list;
}

/** A folder's pinned chats are listed with the other pinned ones, but it is not empty. */
function contents(folder: ChatFolder, total: number, sections: Section[]): string {
  if (total > 0) return String(total);
  const pinned = sections.find(({ place }) => place.list === 'pinned');
  // Those that have not been read yet may be this folder's.
  if (pinned && pinned.chats.length < pinned.total) return '';
  const own = pinned?.chats.filter((chat) => chat.folder === folder.id).length;
  return own ? `${own} pinned` : 'Empty';
}

/** Lays the lists out as one, which can then be drawn a screenful at a time. */
export function toRows(sections: Section[], now: Date): Row[] {
  // A chat that moves while the lists are read may be in two of them.
  const rows = new Map<string, Row>();
  const add = (row: Row) => rows.has(row.key) || rows.set(row.key, row);
  const heading = (text: string) => add({ kind: 'heading', key: `heading ${text}`, text });

  for (const { place, folder, isOpen, chats, total } of sections) {
    if (folder) {
      heading('Folders');
      add({ kind: 'folder', key: placeKey(place), folder, contents: contents(folder, total, sections), isOpen });
    }
    if (!isOpen) continue;
    for (const chat of chats) {
      if (!folder) heading(place.list === 'pinned' ? 'Pinned' : period(chat.updated_at, now));
      add({ kind: 'chat', key: `chat ${chat.id}`, chat, inFolder: Boolean(folder) });
    }
    if (chats.length < total) add({ kind: 'more', key: `more ${placeKey(place)} ${chats.length}`, place });
  }
  return [...rows.values()];
}
