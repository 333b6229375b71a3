import type { ChatOptions } from '../api/bindings';
import { request } from '../api/client';
import { Resource } from '../shared/resource.svelte';

/** What one chat does differently. A new chat's are kept here until its first message takes them along. */
export class Options {
  #chat: string | null;
  #unsaved: ChatOptions = { instructions: '', servers_off: [], tools_off: [], handlers_off: [] };
  #queue: Promise<unknown> = Promise.resolve();

  readonly stored = new Resource(() => this.#inTurn(() => this.#read()));

  constructor(chat: string | null) {
    this.#chat = chat;
  }

  /** None once the chat exists, since Rust has them then. */
  get forDraft(): ChatOptions | null {
    return this.#chat === null ? this.#unsaved : null;
  }

  change(edit: (options: ChatOptions) => Partial<ChatOptions>): Promise<void> {
    return this.#inTurn(async () => {
      const before = this.stored.value ?? (await this.#read());
      const options = { ...before, ...edit(before) };
      if (this.#chat === null) this.#unsaved = options;
      else await request('set_chat_options', { chat: this.#chat, options });
      this.stored.value = options;
    });
  }

  /** The chat has been made with `sent`. What was changed meanwhile follows it. */
  async belongTo(chat: string, sent: ChatOptions): Promise<void> {
    this.#chat = chat;
    if (sent !== this.#unsaved) await this.change(() => this.#unsaved);
  }

  async #read(): Promise<ChatOptions> {
    return this.#chat === null ? this.#unsaved : (await request('open_chat', { chat: this.#chat })).options;
  }

  /** Options are saved whole, so each change must start from the one before. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work, work);
    this.#queue = done;
    return done;
  }
}

export function switched(off: string[], name: string, on: boolean): string[] {
  const others = off.filter((other) => other !== name);
  return on ? others : [...others, name];
}
