/** What other parts of the window ask the open chat to show. */
class Reveal {
  /** Taken by the chat's view once that chat is on screen. */
  message = $state<{ chat: string; message: number; query: string } | null>(null);
  /** The same, in a chat that has yet to be opened. With no message it opens at its end. Taken by the shell. */
  visit = $state.raw<{ chat: string; message: number | null; query: string } | null>(null);
  findRequested = $state(false);
  composerRequested = $state(false);
}

export const reveal = new Reveal();

export function revealMessage(chat: string, message: number, query: string): void {
  reveal.message = { chat, message, query };
}

export function openFind(): void {
  reveal.findRequested = true;
}
