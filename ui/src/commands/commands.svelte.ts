import { createContext } from 'svelte';
import { request } from '../api/client';
import type { Chats } from '../chat/chats.svelte';
import { openFind, reveal, revealMessage } from '../chat/reveal.svelte';
import { visitChat } from '../chat/visit';
import { importing } from '../history/importing.svelte';
import { PAGES } from '../settings/pages';
import { oneAtATime } from '../shared/loading/in-turn';
import {
  CalendarClock,
  Compass,
  DatabaseBackup,
  Download,
  FileSearch,
  Keyboard,
  LibraryBig,
  MessageSquare,
  Monitor,
  Search,
  Settings,
  SquarePen,
  Upload,
  ZoomIn,
  ZoomOut,
  type Icon,
} from '../shared/icons';
import { navigation } from '../shared/state/navigation.svelte';
import { IS_MAC } from '../shared/input/platform';
import { announce, attempt } from '../shared/feedback/toast.svelte';
import { zoomedIn, zoomedOut } from './zoom';

/** Begins the item by which a notification or quick ask opens a chat. */
const CHAT_ITEM = 'chat:';
/** The same for the form of an entry in the catalogue. */
const SERVER_ITEM = 'server:';

export interface Command {
  /** Also that of its item in the native menus, if it has one. */
  id: string;
  label: string;
  icon: Icon;
  /** Together with Ctrl or Cmd. */
  key?: string;
  /** It changes no screen, so it works over a dialog too. */
  anywhere?: boolean;
  run: () => unknown;
}

/** What the palette, the shortcuts and the native menus can do. */
export class Commands {
  dialog = $state<'search' | 'shortcuts' | 'export' | null>(null);
  readonly #chats: Chats;
  readonly #isReady: () => boolean;
  #zoom: number;
  /** Two quick steps could otherwise be saved in the wrong order. */
  readonly #inTurn = oneAtATime();

  readonly all: Command[] = [
    { id: 'new_chat', label: 'New chat', icon: SquarePen, key: 'N', run: () => this.#startNew() },
    { id: 'search', label: 'Search all chats', icon: Search, key: 'K', run: () => (this.dialog = 'search') },
    { id: 'find', label: 'Find in this chat', icon: FileSearch, key: 'F', run: () => this.#find() },
    { id: 'compose', label: 'Go to the message box', icon: MessageSquare, key: 'L', run: goToComposer },
    { id: 'library', label: 'Library', icon: LibraryBig, run: () => navigation.openLibrary() },
    { id: 'upcoming', label: 'Upcoming', icon: CalendarClock, run: () => navigation.openUpcoming() },
    { id: 'settings', label: 'Settings', icon: Settings, key: ',', run: () => navigation.openSettings() },
    { id: 'import', label: 'Import chats…', icon: Upload, run: () => importing.start('file') },
    { id: 'export', label: 'Export chats…', icon: Download, run: () => (this.dialog = 'export') },
    { id: 'back_up', label: 'Back up now', icon: DatabaseBackup, run: backUp },
    { id: 'shortcuts', label: 'Keyboard shortcuts', icon: Keyboard, key: '/', run: () => (this.dialog = 'shortcuts') },
    { id: 'tour', label: 'Take the tour', icon: Compass, run: () => this.#startTour() },
    { id: 'zoom_in', label: 'Zoom in', icon: ZoomIn, key: '=', anywhere: true, run: () => this.#zoomTo(zoomedIn) },
    { id: 'zoom_out', label: 'Zoom out', icon: ZoomOut, key: '-', anywhere: true, run: () => this.#zoomTo(zoomedOut) },
    {
      id: 'zoom_reset',
      label: 'Zoom to actual size',
      icon: Monitor,
      key: '0',
      anywhere: true,
      run: () => this.#zoomTo(() => 1),
    },
    ...PAGES.map(({ id, label, icon }) => ({
      id: `settings_${id}`,
      label: `Settings: ${label}`,
      icon,
      run: () => navigation.openSettings(id),
    })),
  ];

  constructor(chats: Chats, zoom: number, isReady: () => boolean) {
    this.#chats = chats;
    this.#zoom = zoom;
    this.#isReady = isReady;
  }

  run(id: string): void {
    const command = this.all.find((command) => command.id === id);
    if (command) attempt(async () => await command.run());
    else if (id.startsWith(CHAT_ITEM)) visitChat(id.slice(CHAT_ITEM.length));
    else if (id.startsWith(SERVER_ITEM)) navigation.openOffer({ type: 'catalog', id: id.slice(SERVER_ITEM.length) });
  }

  /** For a key or a menu, which can come at any time, and must not lead away from what is typed in a dialog. */
  runIfFree(id: string): void {
    const isFree = this.#isReady() && !document.querySelector('[role="dialog"]');
    if (id === 'search' && this.dialog === 'search') this.dialog = null;
    else if (isFree || this.all.some((command) => command.id === id && command.anywhere)) this.run(id);
  }

  readonly onkeydown = (event: KeyboardEvent): void => {
    // AltGr, which types a character, may arrive as Ctrl+Alt.
    if (event.defaultPrevented || event.altKey || !(IS_MAC ? event.metaKey : event.ctrlKey)) return;
    const pressed = event.key === '+' ? '=' : event.key.toUpperCase();
    const command = this.all.find(({ key }) => key === pressed);
    if (!command) return;
    event.preventDefault();
    this.runIfFree(command.id);
  };

  /** A drop can come at any time too, and must not lead away from a form. */
  openBundle(path: string): void {
    if (!this.#isReady() || document.querySelector('[role="dialog"] form')) {
      announce({ title: 'Finish here first.', detail: 'Then drop the bundle again.' });
      return;
    }
    this.dialog = null;
    navigation.openOffer({ type: 'bundle', path });
  }

  openChat(chat: string): void {
    navigation.closeSettings();
    this.#chats.open(chat);
  }

  #startNew() {
    navigation.closeSettings();
    this.#chats.startNew();
  }

  /** Other chats open at their end, but this one is read from its start. */
  async #startTour() {
    const chat = await request('start_tour');
    const [first] = (await request('open_chat_page', { chat, end: 1, count: 1 })).messages;
    this.openChat(chat);
    if (first) revealMessage(chat, first.id, '');
  }

  /** Where no chat is on show, all of them are searched. */
  #find() {
    if (this.#chats.current && !navigation.settingsPage && !navigation.libraryPlace) openFind();
    else this.dialog = 'search';
  }

  #zoomTo(next: (zoom: number) => number) {
    this.#zoom = next(this.#zoom);
    return this.#inTurn(() => request('set_zoom', { zoom: this.#zoom }));
  }
}

function goToComposer() {
  navigation.closeSettings();
  reveal.composerRequested = true;
}

async function backUp() {
  announce({ title: 'Backed up.', detail: await request('back_up') });
}

export const [getCommands, setCommands] = createContext<Commands>();
