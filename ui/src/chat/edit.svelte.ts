import type { Message } from '../api/bindings';
import { Tray } from '../attachments/tray.svelte';
import { messageText } from './message';

/** A message as it is being edited. It outlasts its editor, which goes when its page of the chat does. */
export class Edit {
  readonly message: number;
  readonly tray = new Tray();
  text = $state('');

  constructor(original: Message) {
    this.message = original.id;
    this.text = messageText(original);
    this.tray.add(original.parts.filter((part) => part.type === 'attachment'));
  }
}
