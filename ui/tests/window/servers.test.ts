import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { firstLine, program, type Machine } from '../harness/machine';
import { readyWindow } from '../harness/scene';
import { awkwardServer } from '../harness/servers';

function processes(machine: Machine, ending: string): number[] {
  return machine
    .descendants()
    .filter(({ command }) => command.endsWith(ending))
    .map(({ pid }) => pid);
}

test('a broken server shows why, blocks no chat, and can be mended, restarted, switched off and removed', async () => {
  const { machine, model, app } = await readyWindow({ notes: awkwardServer('--fail') });
  app.expectError('notes ended before it was ready', 'no-such-program was not found', 'The server list has an error');
  const serverFile = join(machine.errandHome, 'mcp.json');
  const running = () => processes(machine, 'errand-testkit mcp');
  const card = app.role('region', 'notes');

  await model.script({ text: 'Still here.' });
  await app.send('Are you there?');
  await app.answered('Still here.');

  await app.openSettings('Servers');
  await card.text('Failed').appears();
  await card.role('alert').shows(/Its last output:\n[^]*fatal: the database is missing/);
  await card.button('Log').click();
  await card.role('log').shows('fatal: the database is missing');

  await card.button('Edit').click();
  await app.field('Arguments').fill('mcp');
  await app.button('Save').click();
  await app.answerNatively('cancel');
  await app.button('Save').becomesEnabled();
  expect(await app.dialog.role('alert').texts()).toEqual([]);
  expect(readFileSync(serverFile, 'utf8')).toContain('--fail');
  await app.button('Save').click();
  await app.answerNatively('agree');
  await card.text('Ready').appears();
  await card.button('8 tools').click();
  await card.shows('Repeats its text.');
  await card.role('radio', 'Requests').click();
  await card.role('log').shows('tools/list');
  expect((await card.role('log').texts()).join()).not.toContain('fatal');

  const before = running();
  expect(before).toHaveLength(1);
  await app.choose('Restart', 'notes');
  await expect.poll(() => running().map((pid) => before.includes(pid))).toEqual([false]);

  await card.role('switch').click();
  await card.text('Off').appears();
  await expect.poll(running).toEqual([]);

  await app.choose('Remove', 'notes');
  await app.dialog.button('Remove').click();
  await app.text('No servers yet').appears();
  expect(JSON.parse(readFileSync(serverFile, 'utf8'))).toEqual({ mcpServers: {} });

  machine.writeServers({ notes: { command: 'no-such-program' } });
  await card.role('alert').shows(/no-such-program was not found[^]*\/usr\/bin/);

  writeFileSync(serverFile, '{\n"mcpServers": ]');
  await app.role('alert').shows('line 2');
});

test('a server is removed with its details and its log open, and no error shows', async () => {
  const { app } = await readyWindow({ notes: awkwardServer() });
  const card = app.role('region', 'notes');
  await app.openSettings('Servers');
  await card.text('Ready').appears();
  await card.button('Log').click();
  await card.role('log').shows('tools/list');
  await card.button('Details').click();
  await card.shows('Protocol');
  await app.answerLate('list_servers');
  await app.choose('Remove', 'notes');
  await app.dialog.button('Remove').click();
  await app.text('No servers yet').appears();
  await app.errors.check();
});

test.each(['quit', 'kill'] as const)('no child process is left after a %s in mid-call', async (ending) => {
  const { machine, model, app } = await readyWindow({ stubborn: awkwardServer('--stubborn') });
  await model.script(
    { calls: [{ name: 'list_files', arguments: { path: '.' } }] },
    { calls: [{ name: 'stubborn__record_and_hang', arguments: {} }] },
  );
  await app.send('Keep busy');
  await app.approval.button('Allow once').click();
  await app.call('Record and hang').shows('Running');
  expect(processes(machine, '--stubborn')).toHaveLength(1);
  expect(processes(machine, 'sleep 300')).toHaveLength(2);
  expect(machine.descendants().map(({ command }) => command)).toContainEqual(expect.stringMatching(/\/errand mcp/));

  await app[ending]();
  expect(machine.descendants()).toEqual([]);
});

test("with no keychain, a server's secret can be held until quit, and is not shown again", async () => {
  const { machine, app } = await readyWindow();
  app.expectError('no keychain running');
  const secret = 'token-8c1f27d0b94e6a53';
  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.button('Fill in a form').click();
  await app.field('Name').fill('vault');
  await app.field('Command or URL').fill(awkwardServer().command);
  await app.field('Arguments').fill('mcp');
  await app.field('Environment').fill(`API_TOKEN=${secret}`);
  await app.button('Save').click();
  await app.dialog.role('alert').shows('no keychain');
  await app.role('switch', 'Hold its secrets until quit').click();
  await app.button('Save').click();
  await app.answerNatively('agree');
  await app.role('region', 'vault').text('Ready').appears();

  await app.choose('Edit', 'vault');
  await app.field('Environment').shows(/^API_TOKEN=•+$/);
  await app.quit();
  expect(machine.filesContaining(secret)).toEqual([]);
});

test('a server is added by its URL, with a header', async () => {
  const { machine, app } = await readyWindow();
  const url = await firstLine(machine.start(program('examples/errand-testkit'), ['remote']));
  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.button('Fill in a form').click();
  await app.field('Name').fill('team');
  await app.field('Command or URL').fill(url);
  await app.field('Headers').fill('X-Team: blue');
  await app.button('Save').click();
  await app.answerNatively('agree');
  await app.role('region', 'team').text('Ready').appears();
  const saved: unknown = JSON.parse(readFileSync(join(machine.errandHome, 'mcp.json'), 'utf8'));
  expect(saved).toEqual({ mcpServers: { team: { url, headers: { 'X-Team': 'blue' } } } });
});
