/** What browsers report for a key that an input method has taken. */
const IME_KEY_CODE = 229;

/** WebKit ends a composition before it sends the Enter that ended it, and marks that Enter only by its key code. */
export function isComposing(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else tells the two Enters apart
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

export function isSendKey(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !isComposing(event);
}
