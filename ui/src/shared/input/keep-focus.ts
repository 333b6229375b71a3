/** These give the focus back by themselves when they close. */
const LAYERS = '[role="dialog"], [role="menu"], .popup';

/** A list that says, with this selector, which of its elements can take a lost row's place. */
const LIST = 'data-focus-rows';

interface Place {
  element: Element;
  list: Element | null;
  top: number;
}

/** When the control with the focus is removed, as by Delete, gives the focus to what takes its place. */
export function keepFocus(root: HTMLElement): () => void {
  let place: Place | undefined;

  function onfocusin({ target: element }: FocusEvent) {
    if (!(element instanceof Element) || element.closest(LAYERS)) return;
    const list = element.closest(`[${LIST}]`);
    // A long chat's messages come and go as it is read, which must not lead the keyboard away.
    if (element.closest('[role="log"]')) place = undefined;
    else place = { element, list, top: list ? element.getBoundingClientRect().top : 0 };
  }

  const observer = new MutationObserver(() => {
    if (!place || place.element.isConnected || document.activeElement !== document.body) return;
    if (root.querySelector(LAYERS)) return;
    successor(place, root)?.focus({ preventScroll: true });
  });
  observer.observe(root, { childList: true, subtree: true });
  root.addEventListener('focusin', onfocusin);
  return () => {
    observer.disconnect();
    root.removeEventListener('focusin', onfocusin);
  };
}

/** The nearest row of the same list, or else the screen's heading or its composer. */
function successor({ list, top }: Place, root: HTMLElement): HTMLElement | null {
  const selector = list?.isConnected ? list.getAttribute(LIST) : null;
  const rows = list && selector ? [...list.querySelectorAll<HTMLElement>(selector)] : [];
  const distance = (row: Element) => Math.abs(row.getBoundingClientRect().top - top);
  const [nearest] = rows.sort((one, other) => distance(one) - distance(other));
  return nearest ?? root.querySelector('main h1[tabindex], main .composer textarea');
}
