import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { firstLine, program, UI_DIR, type Machine } from './machine';

export const FILESYSTEM_SERVER = join(UI_DIR, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
export const EVERYTHING_SERVER = join(UI_DIR, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');

/** An entry of `mcp.json` for the test kit's server, which misbehaves as its flags say. */
export function awkwardServer(...flags: string[]): { command: string; args: string[] } {
  return { command: program('examples/errand-testkit'), args: ['mcp', ...flags] };
}

/** The same for the one that uses the whole protocol. */
export function richServer(...flags: string[]): { command: string; args: string[] } {
  return { command: program('examples/errand-testkit'), args: ['rich', ...flags] };
}

/** Starts a remote server that wants a sign-in, and returns its URL. */
export function protectedServer(machine: Machine): Promise<string> {
  return firstLine(machine.start(program('examples/errand-testkit'), ['remote', '--oauth']));
}

/** Gives the machine's user a list of servers in Cursor, and returns its path. */
export function writeCursorList(machine: Machine, mcpServers: Record<string, object>): string {
  const path = join(machine.home, '.cursor/mcp.json');
  mkdirSync(dirname(path));
  writeFileSync(path, JSON.stringify({ mcpServers }));
  return path;
}
