import { expect } from 'vitest';
import { firstLine, type Machine } from './machine';
import { eventually } from './wait';
import { X11 } from './x11';

/** A hidden X display with no window manager, for all that WebDriver can't reach. */
export class Display {
  private constructor(
    private readonly machine: Machine,
    private readonly number: string,
  ) {}

  /** The machine's display, started at the first need. */
  static async of(machine: Machine): Promise<Display> {
    const options = ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-dpi', '96', '-nolisten', 'tcp', '-noreset'];
    const name = machine.env.DISPLAY ?? `:${await firstLine(machine.start('Xvfb', options))}`;
    machine.env.DISPLAY = name;
    return new Display(machine, name.slice(1));
  }

  async xdotool(...args: string[]): Promise<string> {
    return (await this.machine.output('xdotool', args)).trim();
  }

  /** Waits for a window whose title matches, and gives its id. */
  find(title: string): Promise<string> {
    return eventually(() => this.xdotool('search', '--onlyvisible', '--limit', '1', '--name', title));
  }

  async gone(title: string): Promise<void> {
    const search = () => this.machine.run('xdotool', ['search', '--onlyvisible', '--name', title]);
    await expect.poll(search).toEqual({ code: 1, stdout: '', stderr: '' });
  }

  /** Sends what a title bar's close button does. Older xdotools can only destroy a window. */
  async askToClose(window: string): Promise<void> {
    const connection = await this.connect();
    await connection.askToClose(Number(window));
    connection.close();
  }

  connect(): Promise<X11> {
    return X11.connect(this.number);
  }
}
