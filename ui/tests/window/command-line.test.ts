import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { KeyStatus } from '../../src/api/bindings';
import { Keychain } from '../harness/keychain';
import { Machine, program } from '../harness/machine';
import { KEY, ScriptedModel } from '../harness/model';

const NAME = 'NVIDIA_API_KEY';

async function keySource(machine: Machine) {
  const keys = JSON.parse(await machine.errand(['keys', 'list', '--json'])) as KeyStatus[];
  return keys.find(({ name }) => name === NAME)?.source;
}

test("the official SDK's client lists and calls the tools of `errand mcp`", async () => {
  const machine = new Machine();
  const client = new Client({ name: 'errand-test', version: '1' });
  await client.connect(new StdioClientTransport({ command: program('errand'), args: ['mcp'], env: machine.env }));
  onTestFinished(() => client.close());
  const file = { path: 'notes', filename: 'plan.md' };
  const onDisk = join(machine.workspace, 'notes/plan.md');
  const call = async (name: string, args: Record<string, unknown>) => {
    const result = await client.callTool({ name, arguments: args });
    return { failed: result.isError === true, text: JSON.stringify(result.content) };
  };
  const succeed = async (name: string, args: Record<string, unknown>) => {
    const { failed, text } = await call(name, args);
    expect(failed, text).toBe(false);
    return text;
  };

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['create_file', 'edit_file', 'delete_file', 'read_file', 'list_files']),
  );
  await succeed('create_file', { path: 'notes', filename: 'plan', extension: 'md', content: 'first' });
  expect(await succeed('read_file', file)).toContain('first');
  await succeed('edit_file', { ...file, content: 'second' });
  expect(readFileSync(onDisk, 'utf8')).toBe('second');
  expect(await succeed('list_files', { path: 'notes' })).toContain('plan.md');
  await succeed('delete_file', file);
  expect(existsSync(onDisk)).toBe(false);

  expect((await call('create_file', { path: '..', filename: 'outside', extension: 'md' })).failed).toBe(true);
  expect(existsSync(join(machine.errandHome, 'outside.md'))).toBe(false);
});

test('`errand keys` sets, lists and removes keys in the real keychain, one of 4 KB too', async () => {
  const machine = new Machine();
  const keychain = await Keychain.start(machine);
  const model = await ScriptedModel.start(machine);
  const read = async (...suffixes: string[]) =>
    (await Promise.all(suffixes.map((suffix) => keychain.read(NAME + suffix)))).join('');
  const stored = () => read('', '#a0', '#a1', '#b0', '#b1');
  const long = `nvapi-${'0123456789abcdef'.repeat(256)}`;
  expect(await keySource(machine)).toBeNull();

  await machine.errand(['keys', 'set', NAME], { input: `${long}\n` });
  expect(await read('#a0', '#a1')).toBe(long);
  // Its successor is written beside it, so that a crash can't leave half of each.
  await machine.errand(['keys', 'set', NAME], { input: `${long}2` });
  expect([await read('#a0', '#a1'), await read('#b0', '#b1')]).toEqual(['', `${long}2`]);
  expect(await keySource(machine)).toBe('keychain');
  expect(await machine.errand(['keys', 'list'])).not.toContain('nvapi-');

  await machine.errand(['keys', 'set', NAME], { input: KEY });
  expect(await stored()).toBe(KEY);
  await model.script({ text: 'The key came through.' });
  expect(await machine.errand(['ask', 'Hello'], { env: { NVIDIA_API_BASE: model.url } })).toContain('came through');
  expect(machine.filesContaining('nvapi-')).toEqual([]);

  await machine.errand(['keys', 'remove', NAME]);
  expect(await stored()).toBe('');
  expect(await keySource(machine)).toBeNull();
});

test('a locked keychain is reported, with the environment as the way round it', async () => {
  const machine = new Machine();
  const keychain = await Keychain.start(machine);
  await machine.errand(['keys', 'set', NAME], { input: KEY });
  await keychain.lock();

  const set = await machine.run(program('errand'), ['keys', 'set', NAME], { input: KEY });
  expect(set.code).toBe(1);
  expect(set.stderr).toMatch(/locked.*environment variable/s);
  expect(set.stderr).not.toContain(KEY);
  expect((await machine.run(program('errand'), ['keys', 'list'])).stderr).toContain('locked');

  const model = await ScriptedModel.serve(machine);
  await model.script({ text: 'No keychain needed.' });
  expect(await machine.errand(['ask', 'Hello'])).toContain('No keychain needed.');
});
