/** For the answer to a click, which in a small window may appear below the fold. */
export function inView(element: HTMLElement): void {
  element.scrollIntoView({ block: 'nearest' });
}
