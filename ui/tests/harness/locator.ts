import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { ELEMENT_ID, Key, type ElementReference, type WebDriver } from './webdriver';
import { eventually } from './wait';

type Match = string | RegExp;

/** The source of a function in the page, from an element to those found within it. */
type Step = string;

/** Loads a package's browser build into the page. WebDriver's scripts are not subject to the CSP. */
export async function inject(driver: WebDriver, file: string): Promise<void> {
  await driver.execute(readFileSync(createRequire(import.meta.url).resolve(file), 'utf8'));
}

/** Finds elements as a person or a screen reader does, with Testing Library's queries, afresh at every use. */
export class Locator {
  constructor(
    readonly driver: WebDriver,
    private readonly steps: Step[] = [],
  ) {}

  role(role: string, name?: Match): Locator {
    return this.#within(`queryAllByRole(root, '${role}', { name: ${name ? literal(name) : 'undefined'} })`);
  }

  button(name: Match): Locator {
    return this.role('button', name);
  }

  field(label: Match): Locator {
    return this.#within(`queryAllByLabelText(root, ${literal(label)}, { selector: 'input, textarea' })`);
  }

  text(text: Match): Locator {
    return this.#within(`queryAllByText(root, ${literal(text)})`);
  }

  /** For what has no role or name, such as a map's tiles. */
  css(selector: string): Locator {
    return new Locator(this.driver, [...this.steps, `(root) => [...root.querySelectorAll(${literal(selector)})]`]);
  }

  async scrollIntoView(): Promise<void> {
    await this.appears();
    await this.evaluate('elements[0].scrollIntoView()');
  }

  /** Runs a function's body in the page, with the matching `elements` in scope. */
  evaluate<T>(script: string): Promise<T> {
    const search = this.steps.map((step) => `.flatMap(${step})`).join('');
    return this.driver.execute(`const elements = [document.body]${search}; ${script}`);
  }

  texts(): Promise<string[]> {
    return this.evaluate('return elements.map((element) => element.value || element.innerText.trim())');
  }

  /** Waits until exactly one element matches. */
  async appears(): Promise<void> {
    await eventually(() => this.#only());
  }

  async disappears(): Promise<void> {
    await eventually(async () => {
      if ((await this.texts()).length > 0) throw new Error(`Still there: ${this.steps.join(' › ')}`);
    });
  }

  /** Waits until the one matching element's text, or a field's value, contains this. */
  async shows(expected: Match): Promise<void> {
    await eventually(async () => {
      await this.#only();
      const [text = ''] = await this.texts();
      const found = typeof expected === 'string' ? text.includes(expected) : expected.test(text);
      if (!found) throw new Error(`Expected ${literal(expected)} in:\n${text}`);
    });
  }

  async becomesEnabled(): Promise<void> {
    await eventually(() => this.#enabled());
  }

  async hasFocus(): Promise<void> {
    const focused = 'return elements[0] === document.activeElement || document.activeElement.cloneNode().outerHTML';
    await expect.poll(() => this.evaluate(focused)).toBe(true);
  }

  async click(): Promise<void> {
    await eventually(async () => {
      const element = await this.#enabled();
      // WebKit's driver can't place an element that is scrolled out of a card.
      await this.driver.execute('arguments[0].scrollIntoView({ block: "nearest" })', {
        [ELEMENT_ID]: basename(element),
      });
      // A click goes to a point, so it would miss an element that a scroll is about to move.
      const before = await this.driver.command(`${element}/rect`);
      await this.driver.frames(2);
      expect(await this.driver.command(`${element}/rect`)).toEqual(before);
      await this.driver.command(`${element}/click`, {});
    });
  }

  /** Replaces a field's text, by typing. */
  async fill(text: string): Promise<void> {
    await this.click();
    await this.evaluate('elements[0].select()');
    await this.driver.press(Key.backspace);
    await this.driver.command(`${await this.#only()}/value`, { text: text.replaceAll('\n', Key.enter) });
  }

  #within(query: string): Locator {
    return new Locator(this.driver, [...this.steps, `(root) => TestingLibraryDom.${query}`]);
  }

  async #enabled(): Promise<string> {
    const element = await this.#only();
    // A new question says in this way that it takes no input yet.
    const isIgnored = await this.driver.execute<boolean>('return !!arguments[0].closest("[aria-disabled=true]")', {
      [ELEMENT_ID]: basename(element),
    });
    if (!isIgnored && (await this.driver.command<boolean>(`${element}/enabled`))) return element;
    throw new Error(`Disabled: ${this.steps.join(' › ')}`);
  }

  async #only(): Promise<string> {
    const [element, ...others] = await this.evaluate<ElementReference[]>('return elements');
    if (element && others.length === 0) return `element/${element[ELEMENT_ID]}`;
    const page = await this.driver.execute<string>('return document.body.innerText');
    throw new Error(`${element ? 'Several' : 'No'} elements match ${this.steps.join(' › ')} in:\n${page}`);
  }
}

function literal(match: Match): string {
  return typeof match === 'string' ? JSON.stringify(match) : String(match);
}
