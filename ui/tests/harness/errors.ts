import { expect } from 'vitest';
import type { WebDriver } from './webdriver';

/** Notes each error notice, however briefly it shows. It looks only at what changed, so as not to slow the page. */
const WATCH = `window.errorNotices = new Set();
  const note = (alert) => {
    if (!alert) return;
    // Its buttons may come later, and it is still one notice.
    const words = alert.cloneNode(true);
    words.querySelectorAll('button').forEach((button) => button.remove());
    errorNotices.add(words.textContent.replace(/\\s+/g, ' ').trim());
  };
  const search = (node) => node.querySelectorAll?.('[role=alert]').forEach(note);
  const climb = (node) => note((node instanceof Element ? node : node.parentElement)?.closest('[role=alert]'));
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      [target, ...addedNodes].forEach(climb);
      addedNodes.forEach(search);
    }
  }).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ['role'] });
  search(document.body);`;

const TAKE = `const taken = { uncaught: uncaught.splice(0), notices: [...errorNotices].filter(Boolean) };
  errorNotices.clear();
  return taken;`;

/** The browser reports these as errors, though no code of the page has failed. */
const HARMLESS = [
  // It only means that a size is reported a frame later, as when the sidebar's list measures new rows.
  '"ResizeObserver loop completed with undelivered notifications."',
  // Tauri's plugin asks this in every page, and ours is given no right to notifications. A release build words it anew.
  '"notification.is_permission_granted not allowed.',
  '"Command plugin:notification|is_permission_granted not allowed',
];

/** What goes wrong in a page: uncaught errors, unhandled rejections and error notices. */
export class PageErrors {
  /** Whether each has been shown. */
  readonly #expected = new Map<string | RegExp, boolean>();
  #hasEnded = false;

  private constructor(private readonly driver: WebDriver) {}

  static async watch(driver: WebDriver): Promise<PageErrors> {
    await driver.execute(WATCH);
    return new PageErrors(driver);
  }

  expect(notice: string | RegExp): void {
    this.#expected.set(notice, false);
  }

  /** The errors since the last look, without the expected notices. */
  async take(): Promise<string[]> {
    const { uncaught, notices } = await this.driver.execute<{ uncaught: string[]; notices: string[] }>(TAKE);
    const unexpected = notices.filter((text) => !this.#accept(text));
    const thrown = uncaught.filter((error) => !HARMLESS.some((start) => error.startsWith(start)));
    return [...thrown.map((error) => `Uncaught: ${error}`), ...unexpected.map((text) => `Notice: ${text}`)];
  }

  async check(): Promise<void> {
    const errors = await this.take();
    const advice = 'Declare a notice that is meant with app.expectError';
    expect(errors, ['Errors in the page:', ...errors, advice].join('\n')).toEqual([]);
  }

  /** The last look, while the page can still answer. */
  async end(): Promise<void> {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    await this.check();
    const missing = [...this.#expected].flatMap(([notice, wasShown]) => (wasShown ? [] : String(notice)));
    expect(missing, 'Expected error notices that never showed').toEqual([]);
  }

  #accept(text: string): boolean {
    const matching = [...this.#expected.keys()].filter((notice) =>
      typeof notice === 'string' ? text.includes(notice) : notice.test(text),
    );
    matching.forEach((notice) => this.#expected.set(notice, true));
    return matching.length > 0;
  }
}
