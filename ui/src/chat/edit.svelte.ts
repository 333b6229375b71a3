import { SvelteMap } from 'svelte/reactivity';
import type { Draft, Message } from '../api/bindings';
import { Tray } from '../attachments/tray.svelte';
import { confirmDiscard, trackUnsaved } from '../shared/unsaved/unsaved.svelte';
import { messageText } from './message';

/** A message as it is being edited. It outlasts its editor, which goes when its page of the chat does. */
export class Edit {
  readonly message: number;
  readonly tray = new Tray();
  text = $state('');
  readonly #original: Draft;

  constructor(original: Message) {
    this.message = original.id;
    this.text = messageText(original);
    this.tray.add(original.parts.filter((part) => part.type === 'attachment'));
    this.#original = this.draft;
  }

  get draft(): Draft {
    return { text: this.text, attachments: this.tray.attachments, options: null };
  }

  get isTouched(): boolean {
    return this.text !== this.#original.text || this.tray.attachments.length !== this.#original.attachments.length;
  }
}

/** The edit under way in each chat, by the chat's id. It is still there after a look at another screen. */
export const edits = new SvelteMap<string, Edit>();

const QUOTED_CHARACTERS = 30;

function describe({ text }: Edit): string {
  const start = Array.from(text.slice(0, 2 * QUOTED_CHARACTERS))
    .slice(0, QUOTED_CHARACTERS)
    .join('');
  return `The edited message “${start}${start === text ? '' : '…'}”`;
}

trackUnsaved(() => [...edits.values()].filter(({ isTouched }) => isTouched).map(describe));

/** A chat has one edit at a time. */
export function beginEdit(chat: string, message: Message): void {
  confirmDiscard(edits.get(chat)?.isTouched ?? false, () => edits.set(chat, new Edit(message)));
}
