import { untrack } from 'svelte';
import type { ModelChoice, ProviderView } from '../api/bindings';
import { request } from '../api/client';
import { Resource } from '../shared/loading/resource.svelte';

/** The model of the chat on show. A new chat has the default one. */
export class ChatModel {
  readonly #chat: () => string | undefined;
  readonly #default: () => ProviderView | null;
  readonly #own = new Resource(async () => {
    const chat = this.#chat();
    return chat === undefined ? null : request('chat_provider', { chat });
  });

  constructor(chat: () => string | undefined, defaultProvider: () => ProviderView | null) {
    this.#chat = chat;
    this.#default = defaultProvider;
    // The default is fetched anew after each change of the settings, which is also when the chat's may differ.
    $effect(() => {
      chat();
      defaultProvider();
      void untrack(this.#own.load);
    });
  }

  /** A failure to ask is shown elsewhere: it is the settings' or the history's. */
  get provider(): ProviderView | null {
    const own = this.#chat() === undefined || this.#own.problem ? null : this.#own.value;
    return own ?? this.#default();
  }

  /** For a model that is gone. If it is the default too, every new chat would fail alike. */
  readonly replace = async (choice: ModelChoice): Promise<void> => {
    const [chat, gone, usual] = [this.#chat(), this.provider, this.#default()];
    if (chat !== undefined) await request('choose_chat_model', { chat, ...choice });
    if (gone?.id === usual?.id && gone?.model === usual?.model) await request('set_default_model', choice);
  };
}
