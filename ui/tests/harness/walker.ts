import { expect } from 'vitest';
import type { App } from './app';
import type { Random } from './random';
import { Key } from './webdriver';

const STEPS_FOR_AN_ANSWER = 8;
const BUSY = 'Notice: This chat is busy with another reply.';
/** The steps that need the chat to themselves. */
const TAKES_THE_CHAT = /^press (Regenerate|Resend|Continue|Send now|Ask for a reply|\w+ version)$|into Message$/;

/** Finds and presses in one go, so that nothing can move under the pointer in between. */
const PRESS = `const [scope, pattern, fraction] = arguments;
  const nameOf = (control) => (control.ariaLabel ?? control.innerText).replace(/\\s+/g, ' ').trim();
  const layer = [...document.querySelectorAll('[role=dialog], [role=menu]')].at(-1) ?? document.body;
  const controls = [...layer.querySelectorAll(':is(button, [role=menuitem], [role=option]):not(:disabled)')].filter(
    (control) => control.closest(scope) && control.getClientRects().length && new RegExp(pattern).test(nameOf(control)),
  );
  const control = controls[Math.floor(fraction * controls.length)];
  if (!control) return null;
  const name = nameOf(control);
  control.focus();
  control.click();
  return name;`;

const FOCUS_FIELD = `const [selector, fraction] = arguments;
  const layer = [...document.querySelectorAll('[role=dialog], [role=menu]')].at(-1) ?? document.body;
  const fields = [...layer.querySelectorAll(selector)].filter((field) => !field.disabled && field.offsetParent);
  const field = fields[Math.floor(fraction * fields.length)];
  field?.focus();
  return field ? (field.ariaLabel ?? field.labels[0]?.innerText ?? 'a field') : null;`;

/** A hasty user, who takes whatever the window offers just then and doesn't wait for the outcome. */
export class Walker {
  readonly steps: string[] = [];
  #mayBeBusyUntil = 0;

  constructor(
    private readonly app: App,
    readonly random: Random,
  ) {}

  /** Presses one of the controls with such a name, in the topmost dialog if any is open. Tells whether there was one. */
  async press(names: RegExp, scope = 'body'): Promise<boolean> {
    const name = await this.app.driver.execute<string | null>(PRESS, scope, names.source, this.random.fraction());
    if (name !== null) await this.did(`press ${name}`);
    return name !== null;
  }

  /** Types into one of these fields. Tells whether there was one. */
  async type(selector: string, text: string): Promise<boolean> {
    const name = await this.app.driver.execute<string | null>(FOCUS_FIELD, selector, this.random.fraction());
    if (name === null) return false;
    await this.app.driver.type(text);
    await this.did(`type ${JSON.stringify(text)} into ${name}`);
    return true;
  }

  async shortcut(key: string): Promise<void> {
    await this.app.driver.press(Key.control, key.toLowerCase());
    await this.did(`Ctrl+${key}`);
  }

  async escape(): Promise<void> {
    await this.app.driver.press(Key.escape);
    await this.did('Escape');
  }

  /** Closes every dialog and menu, and gives up what was typed there. */
  async closeLayers(): Promise<void> {
    const layers = this.app.css('[role=dialog], [role=menu]');
    for (let tries = 0; (await layers.texts()).length > 0; tries++) {
      if (tries === 20) throw new Error(`Escape does not close: ${(await layers.texts()).join()}`);
      if (!(await this.press(/^Discard$/))) await this.escape();
    }
  }

  /** For a move that a running reply rightly refuses. The refusal can come a few steps later. */
  excuseBusy(): void {
    this.#mayBeBusyUntil = this.steps.length + STEPS_FOR_AN_ANSWER;
  }

  /** Notes a step, gives the page from no time to a few frames, and fails if that brought an error. */
  async did(step: string): Promise<void> {
    // Of two that come this close, the second may be made before the page has heard of the first.
    if (TAKES_THE_CHAT.test(step) && this.steps.slice(-2).some((last) => TAKES_THE_CHAT.test(last))) this.excuseBusy();
    this.steps.push(step);
    await this.app.driver.frames(this.random.pick([0, 1, 1, 3]));
    const isExcused = (error: string) => this.steps.length <= this.#mayBeBusyUntil && error.startsWith(BUSY);
    expect((await this.app.errors.take()).filter((error) => !isExcused(error))).toEqual([]);
  }
}
