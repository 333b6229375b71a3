import { SvelteMap } from 'svelte/reactivity';
import type { ChatListing, Event } from '../api/bindings';
import { request } from '../api/client';
import { Resource } from '../shared/resource.svelte';
import { Conversation } from './conversation.svelte';

/** The list of chats, the open one, and what has been typed into each. */
export class Chats {
  readonly list = new Resource(() => request('list_chats'));

  /** None for a new chat, which Rust makes when its first message is sent. */
  current = $state.raw<Conversation | null>(null);

  readonly #drafts = new SvelteMap<string | null, string>();
  #onVisit: (() => void) | undefined;

  get listing(): ChatListing | undefined {
    return this.list.value?.find(({ id }) => id === this.#currentId);
  }

  get draft(): string {
    return this.#drafts.get(this.#currentId) ?? '';
  }

  get #currentId(): string | null {
    return this.current?.id ?? null;
  }

  setDraft(text: string): void {
    this.#drafts.set(this.#currentId, text);
  }

  /** Tells the view whenever a chat is chosen, the open one included. Returns the function that stops that. */
  onVisit(listener: () => void): () => void {
    this.#onVisit = listener;
    return () => (this.#onVisit = undefined);
  }

  startNew(): void {
    this.current = null;
    this.#onVisit?.();
  }

  open(id: string): void {
    this.#onVisit?.();
    if (id === this.#currentId) return;
    this.current = new Conversation(id);
    void this.current.load();
  }

  /** The draft is given up only once Rust has stored it, and whatever was typed meanwhile stays. */
  async send(): Promise<void> {
    const [from, text] = [this.#currentId, this.draft];
    const chat = await request('send', { chat: from, text });
    const draft = this.#drafts.get(from) ?? '';
    this.#drafts.delete(from);
    this.#drafts.set(chat, draft.startsWith(text) ? draft.slice(text.length) : draft);
    if (from === this.#currentId) this.open(chat);
  }

  async delete(chat: string): Promise<void> {
    await request('delete_chat', { chat });
    this.#drafts.delete(chat);
    if (chat === this.#currentId) this.startNew();
  }

  receive(event: Event): void {
    if (event.type === 'chats_changed') void this.#refresh();
    else if ('chat' in event && event.chat === this.#currentId) this.current?.receive(event);
  }

  /** No event tells what another program writes, so the open chat is read again when the list shows that it differs. */
  async #refresh() {
    await this.list.load();
    const { current, listing } = this;
    if (!current || !listing || current.runningHere) return;
    const same =
      listing.message_count === current.messages.length && listing.status === current.messages.at(-1)?.status;
    if (!same || current.runningElsewhere) await current.load();
  }
}
