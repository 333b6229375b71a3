import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { eventually } from './wait';

export type Environment = Record<string, string>;

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  input?: string;
  env?: Environment;
}

export const UI_DIR = resolve(import.meta.dirname, '../..');

export function program(name: 'errand' | 'errand-desktop' | 'examples/errand-testkit'): string {
  return resolve(UI_DIR, process.env.ERRAND_BIN_DIR ?? '../target/debug', name);
}

/** A computer of one test's own: an empty home folder, a clean environment, and no bus, display or network. */
export class Machine {
  readonly root = mkdtempSync(join(tmpdir(), 'errand-'));
  readonly home = join(this.root, 'home');
  readonly errandHome = join(this.home, 'errand');
  readonly workspace = join(this.errandHome, 'workspace');
  readonly env: Environment = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    LANG: 'C.UTF-8',
    HOME: this.home,
    XDG_RUNTIME_DIR: join(this.root, 'run'),
    // Merely unset, the address would fall back to the desktop's own bus.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.root, 'bus')}`,
    ERRAND_HOME: this.errandHome,
    ERRAND_OFFLINE: '1',
  };
  readonly #services: ChildProcessWithoutNullStreams[] = [];
  #log = '';

  constructor() {
    mkdirSync(this.workspace, { recursive: true });
    mkdirSync(join(this.root, 'run'), { mode: 0o700 });
    onTestFailed(() => console.error(`What the test's programs wrote to standard error:\n${this.#log}`));
    onTestFinished(() => this.#dispose());
  }

  /** Starts a program that runs until the test ends. */
  start(command: string, args: string[], env?: Environment): ChildProcessWithoutNullStreams {
    const service = this.#spawn(command, args, env);
    service.stderr.on('data', (bytes: Buffer) => (this.#log += bytes.toString()));
    this.#services.push(service);
    return service;
  }

  async run(command: string, args: string[], { input, env }: RunOptions = {}): Promise<Outcome> {
    const child = this.#spawn(command, args, env);
    if (input !== undefined) child.stdin.write(input);
    child.stdin.end();
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code: child.exitCode, stdout, stderr };
  }

  /** The output of a program that must succeed. */
  async output(command: string, args: string[], options?: RunOptions): Promise<string> {
    const { code, stdout, stderr } = await this.run(command, args, options);
    expect(code, `${command} ${args.join(' ')}\n${stderr}`).toBe(0);
    return stdout;
  }

  errand(args: string[], options?: RunOptions): Promise<string> {
    return this.output(program('errand'), args, options);
  }

  writeServers(mcpServers: Record<string, object>): void {
    writeFileSync(join(this.errandHome, 'mcp.json'), JSON.stringify({ mcpServers }));
  }

  filesContaining(secret: string): string[] {
    try {
      return readdirSync(this.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((path) => (['utf8', 'utf16le'] as const).some((form) => readFileSync(path).includes(secret, 0, form)));
    } catch (error) {
      // A running app renamed a file. Passing over it would miss what it holds under its new name.
      if (hasCode(error, 'ENOENT') && existsSync(this.home)) return this.filesContaining(secret);
      throw error;
    }
  }

  /** What the services have started, however deep and even if orphaned: all of it inherits this machine's home. */
  descendants(): { pid: number; command: string }[] {
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && !this.#services.some((service) => service.pid === pid))
      .filter((pid) => readProcess(pid, 'environ').includes(`HOME=${this.home}`))
      .map((pid) => ({ pid, command: readProcess(pid, 'cmdline').join(' ').trim() }));
  }

  #spawn(command: string, args: string[], env?: Environment) {
    return spawn(command, args, { cwd: this.home, env: { ...this.env, ...env } });
  }

  async #dispose() {
    await eventually(() => {
      const left = this.descendants();
      left.forEach(({ pid }) => kill(pid));
      expect(left).toEqual([]);
    });
    await Promise.all(this.#services.map(stop));
    rmSync(this.root, { recursive: true, maxRetries: 5 });
  }
}

export async function stop(service: ChildProcessWithoutNullStreams): Promise<void> {
  if (service.kill()) await once(service, 'exit');
}

export async function firstLine(service: ChildProcessWithoutNullStreams): Promise<string> {
  for await (const line of createInterface(service.stdout)) return line;
  throw new Error(`${service.spawnfile} ended without a word`);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A file of `/proc`, split at its zero bytes. */
export function readProcess(pid: number, file: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0');
  } catch (error) {
    // The process has just ended, or is someone else's.
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return [];
    throw error;
  }
}

export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
