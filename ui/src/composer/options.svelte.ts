import type { ChatOptions } from '../api/bindings';
import { request } from '../api/client';
import { oneAtATime } from '../shared/loading/in-turn';

/** What one chat does differently. A new chat's are kept here until its first message takes them along. */
export class Options {
  #chat = $state<string | null>(null);
  readonly #inTurn = oneAtATime();

  /** None until the chat has been opened. */
  value = $state.raw<ChatOptions>();

  constructor(chat: string | null) {
    this.#chat = chat;
    if (chat === null) this.value = { instructions: '', servers_off: [], tools_off: [], handlers_off: [] };
  }

  /** None until a new chat has been made. */
  get chat(): string | null {
    return this.#chat;
  }

  /** Only the first snapshot counts, since a later one may be older than a change made here. */
  adopt(stored: ChatOptions): void {
    this.value ??= stored;
  }

  /** None once the chat exists, since Rust has them then. */
  get forDraft(): ChatOptions | null {
    return this.#chat === null ? (this.value ?? null) : null;
  }

  change(edit: (options: ChatOptions) => Partial<ChatOptions>): Promise<void> {
    return this.#inTurn(async () => {
      const before = this.value;
      if (!before) throw new Error('the chat is not open yet');
      const options = { ...before, ...edit(before) };
      if (this.#chat !== null) await request('set_chat_options', { chat: this.#chat, options });
      this.value = options;
    });
  }

  /** The chat has been made with `sent`. What was changed meanwhile follows it. */
  async belongTo(chat: string, sent: ChatOptions): Promise<void> {
    this.#chat = chat;
    if (sent !== this.value) await this.change(() => ({}));
  }
}

export function switched(off: string[], name: string, on: boolean): string[] {
  const others = off.filter((other) => other !== name);
  return on ? others : [...others, name];
}
