import { expect, onTestFinished } from 'vitest';
import { Display } from './display';
import { dropFile } from './drop';
import { PageErrors } from './errors';
import { inject, Locator } from './locator';
import { program, type Environment, type Machine } from './machine';
import { eventually } from './wait';
import { Key, WebDriver } from './webdriver';

/** In a dialog that comes unasked, Return declines and the second button grants. */
const NATIVE_KEYS = { agree: ['Return'], cancel: ['Escape'], 'stray Return': ['Return'], grant: ['Tab', 'Return'] };

const WINDOWS = { main: { title: '^Errand$', flags: [] }, quick: { title: '^Quick ask$', flags: ['--quick'] } };

const ANSWER_LATE = `const [commands] = arguments;
  const ask = fetch;
  window.fetch = async (url, options) => {
    const answer = await ask(url, options);
    const isLate = commands.some((command) => String(options?.body).includes('"command":"' + command + '"'));
    if (isLate) await new Promise((wake) => setTimeout(wake, 1500));
    return answer;
  };`;

/** The real window, as a locator of everything in it. Any error in its page fails the test. */
export class App extends Locator {
  readonly composer = this.field('Message');
  readonly conversation = this.role('log', 'Conversation');
  readonly replies = this.conversation.role('article', 'Errand');
  readonly approval = this.role('region', 'Approval');
  readonly sidebar = this.role('navigation', 'Chats');
  readonly dialog = this.role('dialog');

  private constructor(
    driver: WebDriver,
    private readonly machine: Machine,
    private readonly display: Display,
    private readonly window: string,
    readonly errors: PageErrors,
  ) {
    super(driver);
  }

  static async open(machine: Machine, env: Environment = {}, window: keyof typeof WINDOWS = 'main'): Promise<App> {
    const { title, flags } = WINDOWS[window];
    const display = await Display.of(machine);
    const driver = await WebDriver.launch(machine, program('errand-desktop'), { NO_AT_BRIDGE: '1', ...env }, flags);
    const errors = await App.#equip(driver);
    onTestFinished(() => errors.end());
    const app = new App(driver, machine, display, await display.find(title), errors);
    await app.#focus();
    return app;
  }

  /** Waits for a new page, and gives it what the tests need in it. */
  static async #equip(driver: WebDriver): Promise<PageErrors> {
    const isNew = 'return document.querySelector("h1") !== null && !window.TestingLibraryDom';
    await eventually(async () => expect(await driver.execute(isNew)).toBe(true));
    await inject(driver, '@testing-library/dom/dist/@testing-library/dom.umd.min.js');
    return PageErrors.watch(driver);
  }

  async reload(): Promise<void> {
    await this.driver.execute('setTimeout(() => location.reload())');
    await App.#equip(this.driver);
  }

  /** Declares error notices that the test brings about, by a part of their text. Each must then show. */
  expectError(...notices: (string | RegExp)[]): void {
    notices.forEach((notice) => this.errors.expect(notice));
  }

  /** Holds back the answers to these commands, as a busy computer may. */
  async answerLate(...commands: string[]): Promise<void> {
    await this.driver.execute(ANSWER_LATE, commands);
  }

  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.button('Send').becomesEnabled();
    await this.driver.press(Key.enter);
  }

  /** Waits until the conversation holds this text and its turn has ended. */
  async answered(text: string): Promise<void> {
    await this.conversation.shows(text);
    await this.button('Send').appears();
  }

  /** A chat's row in the sidebar. */
  chat(title: string): Locator {
    return this.sidebar.button(new RegExp(`^${title}`));
  }

  /** A tool call's line in the conversation. */
  call(title: string): Locator {
    return this.conversation.role('group', title);
  }

  /** A card, by its kind and the start of its title. */
  card(name: string): Locator {
    return this.conversation.role('region', new RegExp(`^${name}`));
  }

  /** Sends a request, and waits for its card and the end of its turn. */
  async ask(text: string, card: string): Promise<Locator> {
    await this.send(text);
    await this.card(card).appears();
    await this.button('Send').appears();
    return this.card(card);
  }

  /** Opens the palette, and types into it. */
  async search(text: string): Promise<void> {
    await this.driver.press(Key.control, 'k');
    await this.dialog.role('combobox').fill(text);
  }

  /** Runs a command from the palette. */
  async command(label: string): Promise<void> {
    await this.search(label);
    await this.role('option', label).click();
  }

  async openSettings(page: string): Promise<void> {
    const pages = this.role('navigation', 'Settings');
    if ((await pages.texts()).length === 0) await this.sidebar.button('Settings').click();
    await pages.button(page).click();
  }

  async closeSettings(): Promise<void> {
    await this.button('Back to chats').click();
  }

  /** Picks an item from the menu of a chat or a server. */
  async choose(action: string, subject: string): Promise<void> {
    await this.button(`Actions for ${subject}`).click();
    await this.role('menuitem', action).click();
  }

  /** Answers a native dialog, which is out of WebDriver's reach. One that asks where to save takes a path. */
  async answerNatively(answer: keyof typeof NATIVE_KEYS, path?: string): Promise<void> {
    const dialog = await this.display.find('^Errand: ');
    const opens = (await this.display.xdotool('getwindowname', dialog)) !== 'Errand: save as';
    await this.display.xdotool('windowfocus', '--sync', dialog);
    // A dialog that opens a file shows no field for its path until it is asked to.
    if (path && opens) await this.pressNatively('alt+Home', 'ctrl+l');
    if (path) await this.display.xdotool('key', 'ctrl+a', 'type', path);
    await this.display.xdotool('key', ...NATIVE_KEYS[answer]);
    await this.display.gone('^Errand: ');
    await this.#focus();
  }

  /** Presses keys as the desktop does, so that the native menus get them before the page. */
  async pressNatively(...keys: string[]): Promise<void> {
    await this.display.xdotool('key', '--delay', '150', ...keys);
  }

  /** With the desktop's own pointer, and slowly enough for the page to change between the clicks. */
  async doubleClick(target: Locator): Promise<void> {
    await target.becomesEnabled();
    const [x, y] = await target.evaluate<
      [number, number]
    >(`const { x, y, width, height } = elements[0].getBoundingClientRect();
      return [x + width / 2, y + height / 2]`);
    const point = [x, y + (await this.#menuBarHeight())].map((pixels) => String(Math.round(pixels)));
    await this.display.xdotool('mousemove', '--window', this.window, ...point);
    await this.display.xdotool('click', '--repeat', '2', '--delay', '200', '1');
    await this.driver.frames(2);
  }

  /** Drags a file onto the window, as a file manager does. */
  drop(path: string): Promise<void> {
    return dropFile(this.display, this.window, path);
  }

  /** Picks an item of the native File menu, counted from 1. */
  async pickFromFileMenu(position: number): Promise<void> {
    const windows = async () => (await this.display.xdotool('search', '--onlyvisible', '--name', '')).split('\n');
    const before = await windows();
    await this.display.xdotool('mousemove', '--window', this.window, '20', '12', 'click', '1');
    await expect.poll(windows).not.toEqual(before);
    await this.pressNatively(...Array<string>(position).fill('Down'), 'Return');
  }

  /** Takes the keyboard from the window, as another program in front would. */
  async leave(): Promise<void> {
    // With the focus on no window, the one under the pointer has the keyboard.
    await this.display.xdotool('mousemove', '1399', '999');
    await this.display.xdotool('windowfocus', await this.display.xdotool('search', '--maxdepth', '0', '--name', ''));
    await expect.poll(() => this.driver.execute('return document.hasFocus()')).toBe(false);
  }

  /** Sets the size of the page. The menu bar comes on top of that. */
  async resize(width: number, height: number): Promise<void> {
    const menuBar = await this.#menuBarHeight();
    await this.display.xdotool('windowsize', this.window, String(width), String(height + menuBar));
    await expect.poll(() => this.driver.execute('return [innerWidth, innerHeight]')).toEqual([width, height]);
  }

  /** Does what the title bar's close button does. */
  askToClose(): Promise<void> {
    return this.display.askToClose(this.window);
  }

  /** Closes the window, and fails if any process that it started lives on. */
  async quit(how: () => Promise<unknown> = () => this.askToClose()): Promise<void> {
    await this.errors.end();
    await how();
    await this.#ended();
  }

  /** Closes the window of an Errand that has a reason to stay. The driver can't reach its later windows. */
  async closeToTray(): Promise<void> {
    await this.errors.end();
    await this.askToClose();
    await this.display.gone('^Errand$');
  }

  /** Like `quit`, with SIGKILL to the program alone. */
  async kill(): Promise<void> {
    await this.errors.end();
    const own = this.machine.descendants().filter(({ command }) => command.startsWith(program('errand-desktop')));
    expect(own).not.toEqual([]);
    own.forEach(({ pid }) => process.kill(pid, 'SIGKILL'));
    await this.#ended();
  }

  async #menuBarHeight(): Promise<number> {
    const outer = /HEIGHT=(\d+)/.exec(await this.display.xdotool('getwindowgeometry', '--shell', this.window));
    return Number(outer?.[1]) - (await this.driver.execute<number>('return innerHeight'));
  }

  async #ended() {
    await expect.poll(() => this.machine.descendants()).toEqual([]);
    await this.driver.stop();
  }

  /** With no window manager, nothing else gives a window the keyboard. */
  async #focus() {
    await this.display.xdotool('windowfocus', '--sync', this.window);
  }
}
