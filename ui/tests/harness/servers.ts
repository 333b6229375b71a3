import { join } from 'node:path';
import { program, UI_DIR } from './machine';

export const FILESYSTEM_SERVER = join(UI_DIR, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

/** An entry of `mcp.json` for the test kit's server, which misbehaves as its flags say. */
export function awkwardServer(...flags: string[]): { command: string; args: string[] } {
  return { command: program('errand-testkit'), args: ['mcp', ...flags] };
}
