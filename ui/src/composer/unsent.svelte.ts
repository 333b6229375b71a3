import { Tray } from '../attachments/tray.svelte';
import { Options } from './options.svelte';

/** All that the composer holds for one chat. */
export class Unsent {
  text = $state('');
  readonly tray = new Tray();
  readonly options: Options;

  constructor(chat: string | null) {
    this.options = new Options(chat);
  }
}
