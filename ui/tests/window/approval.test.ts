import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createFile } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { awkwardServer } from '../harness/servers';
import { Key } from '../harness/webdriver';

test('a batch takes one answer, a call can be denied, and rules are seen and changed in Settings', async () => {
  const { machine, model, app } = await readyWindow();
  const create = async (name: string) => {
    await model.script({ calls: [createFile(name, 'x')] }, { text: `Dealt with ${name}.` });
    await app.send(`Make ${name}`);
  };
  await model.script({ calls: ['a', 'b', 'c'].map((name) => createFile(name, 'x')) }, { text: 'Two of three.' });
  await app.resize(720, 520);
  await app.send('Make three files');
  await app.chat('Make three files').shows('Waiting for you');
  // The batch is taller than the view, and must be met at its first call.
  const hiddenPixels = `const top = (element) => element.getBoundingClientRect().top;
    return elements[0] && Math.abs(top(elements[0].closest('[role=log]')) - top(elements[0]))`;
  await expect.poll(() => app.approval.evaluate(hiddenPixels)).toBeLessThan(1);
  await app.approval.role('group', 'Call 2: Create file').button('Deny').click();
  await app.approval.role('group', 'The other 2 calls').button('Always').click();
  await app.answered('Two of three.');
  expect(readdirSync(machine.workspace)).toEqual(['a.md', 'c.md']);
  expect((await app.call('Create file').texts()).map((line) => line.includes('Denied'))).toEqual([false, true, false]);

  await create('d');
  await app.answered('Dealt with d.');

  await app.openSettings('Permissions');
  await app.role('group', 'Create file').shows(/In every chat\s+Allowed/);
  await app.button('Deny instead').click();
  await app.role('group', 'Create file').shows('Denied');
  await app.closeSettings();
  await create('e');
  await app.answered('Dealt with e.');

  await app.openSettings('Permissions');
  await app.button('Remove rule').click();
  await app.text('No rules yet').appears();
  await app.closeSettings();
  await create('f');
  await app.approval.becomesEnabled();
  await app.driver.press(Key.shift, Key.tab);
  expect(await app.driver.execute('return document.activeElement.innerText.trim()')).toBe('Deny');
  await app.driver.press(Key.enter);
  await app.answered('Dealt with f.');
  expect(readdirSync(machine.workspace)).toEqual(['a.md', 'c.md', 'd.md']);
});

test("one switch allows a server's read-only tools, and leaves its others asking", async () => {
  const { model, app } = await readyWindow({ awkward: awkwardServer() });
  const call = (tool: string) => ({ calls: [{ name: `awkward__${tool}`, arguments: { text: 'hi' } }] });
  await model.script(call('echo'), call('picture'), call('record'), call('record'), { text: 'All four ran.' });
  await app.send('Use the server');
  await app.approval.role('switch', 'Always allow the read-only tools of awkward').click();
  await app.approval.button('Allow once').click();
  await app.approval.role('heading', 'Record').appears();
  expect(await app.approval.role('switch').texts()).toEqual([]);
  await app.approval.button('For this chat').click();
  await app.answered('All four ran.');
  await app.call('Picture').role('button').click();
  await expect.poll(() => app.call('Picture').role('img').evaluate('return elements[0]?.naturalWidth')).toBe(1);

  await app.openSettings('Permissions');
  await app.role('group', 'Read-only tools of awkward').shows('In every chat');
  await app.role('group', 'Record (awkward)').shows('In “Use the server”');
  await app.button('Deny a tool').click();
  await app.role('option', /^Calculator/).click();
  await app.role('group', 'Calculator').shows('Denied');
});
