/** What a popup's panel needs to know of the button that opened it. */
export interface Opened {
  anchor: HTMLElement;
  byKeyboard: boolean;
  close: () => void;
}
