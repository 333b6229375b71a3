import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { ChatFolder, ChatPlace } from '../api/bindings';
import { request } from '../api/client';
import { Resource } from '../shared/loading/resource.svelte';
import { placeKey, type Section } from './rows';

const PAGE_SIZE = 50;

export type View = 'chats' | 'archive' | 'trash';

interface Contents {
  view: View;
  folders: ChatFolder[];
  sections: Section[];
}

/** What the sidebar shows. Each list is read only as far as it has been scrolled. */
export class Lists {
  readonly contents = new Resource(() => this.#read());
  #view = $state<View>('chats');
  readonly #openFolders = new SvelteSet<string>();
  readonly #lengths = new SvelteMap<string, number>();

  /** It changes together with the rows, unless those can't be read. */
  get view(): View {
    return this.contents.problem ? this.#view : (this.contents.value?.view ?? 'chats');
  }

  get folders(): ChatFolder[] {
    return this.contents.value?.folders ?? [];
  }

  show(view: View): Promise<void> {
    this.#view = view;
    this.#lengths.clear();
    return this.contents.load();
  }

  setOpen(folder: string, isOpen: boolean): void {
    if (isOpen) this.#openFolders.add(folder);
    else this.#openFolders.delete(folder);
    void this.contents.load();
  }

  /** Reads twice as far, and from the top, since a chat that moved meanwhile would shift a page's offset. */
  extend(place: ChatPlace): void {
    const shown = this.contents.value?.sections.find((section) => placeKey(section.place) === placeKey(place));
    this.#lengths.set(placeKey(place), Math.max(PAGE_SIZE, 2 * (shown?.chats.length ?? 0)));
    void this.contents.load();
  }

  async #read(): Promise<Contents> {
    const view = this.#view;
    const folders = await request('list_folders');
    const sections =
      view === 'chats'
        ? [
            this.#section({ list: 'pinned' }),
            ...folders.map((folder) => this.#section({ list: 'folder', id: folder.id }, folder)),
            this.#section({ list: 'recent' }),
          ]
        : [this.#section({ list: view })];
    return { view, folders, sections: await Promise.all(sections) };
  }

  async #section(place: ChatPlace, folder?: ChatFolder): Promise<Section> {
    const isOpen = !folder || this.#openFolders.has(folder.id);
    const count = isOpen ? (this.#lengths.get(placeKey(place)) ?? PAGE_SIZE) : 0;
    return { place, folder, isOpen, ...(await request('list_chats_in', { place, offset: 0, count })) };
  }
}
