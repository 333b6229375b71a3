const CONTROLS = 'button, [role="menuitem"], [role="option"]';

/** Toggles and steppers, which people do press twice in a row. Others say so with `data-repeats`. */
const REPEATS = '[aria-expanded], [aria-checked], [aria-pressed], [data-repeats]';

function controlOf({ target }: Event): Element | null {
  return target instanceof Element ? target.closest(CONTROLS) : null;
}

function swallow(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Makes a double click or a held key one press, even if the first press has put another button in that place. */
export function ignoreDoublePresses(root: HTMLElement): () => void {
  let lastClicked: Element | null = null;

  function onclick(event: MouseEvent) {
    const control = controlOf(event);
    // A stepper may be drawn anew at each step.
    const isMeant = control?.matches(REPEATS) && (control === lastClicked || lastClicked?.matches('[data-repeats]'));
    if (control && event.detail > 1 && !isMeant) swallow(event);
    else lastClicked = control;
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.repeat && event.key === 'Enter' && controlOf(event)?.matches('[data-repeats]') === false) swallow(event);
  }

  const listening = new AbortController();
  root.addEventListener('click', onclick, { capture: true, signal: listening.signal });
  root.addEventListener('keydown', onkeydown, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
