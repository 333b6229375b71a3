import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { expect } from 'vitest';
import { firstLine, type Machine } from './machine';
import { eventually } from './wait';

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

  /** Sends what a title bar's close button does. Older xdotools can only destroy a window, so this speaks X11. */
  async askToClose(window: string): Promise<void> {
    const socket = connect(`/tmp/.X11-unix/X${this.number}`);
    socket.write(words(LITTLE_ENDIAN | (11 << 16), 0, 0));
    await read(socket, (await read(socket, 8)).readUInt16LE(6) * 4);
    const protocols = await atom(socket, 'WM_PROTOCOLS');
    const deleteWindow = await atom(socket, 'WM_DELETE_WINDOW');
    const event = words(CLIENT_MESSAGE | (32 << 8), Number(window), protocols, deleteWindow, 0, 0, 0, 0);
    socket.write(x11Request(SEND_EVENT, words(Number(window), 0), event));
    // An answer to a later request shows that the server has dealt with this one.
    await atom(socket, 'WM_PROTOCOLS');
    socket.destroy();
  }
}

const LITTLE_ENDIAN = 0x6c;
const INTERN_ATOM = 16;
const SEND_EVENT = 25;
const CLIENT_MESSAGE = 33;

function words(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

function x11Request(opcode: number, ...pieces: Buffer[]): Buffer {
  const length = 1 + Math.ceil(Buffer.concat(pieces).length / 4);
  return Buffer.concat([words(opcode | (length << 16)), ...pieces], length * 4);
}

async function atom(socket: Socket, name: string): Promise<number> {
  socket.write(x11Request(INTERN_ATOM, words(name.length), Buffer.from(name)));
  return (await read(socket, 32)).readUInt32LE(8);
}

async function read(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes = socket.read(length) as Buffer | null;
    if (bytes) return bytes;
    await once(socket, 'readable');
  }
}
