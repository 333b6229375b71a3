import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readyWindow } from '../harness/scene';
import { writeSettings } from '../harness/settings';
import { Key } from '../harness/webdriver';

test('slash commands complete and pass the model by, and direct mode is offered when it is unreachable', async () => {
  const { machine, model, app } = await readyWindow();
  app.expectError('Connection refused');
  writeSettings(machine, '[retry]\ntimes = 0');
  await app.role('list', 'Ideas').shows('Time in Tokyo');
  expect(
    await app
      .role('list', 'Ideas')
      .button(/^Weather/)
      .texts(),
  ).toEqual([]);

  await app.composer.fill('/c');
  await app.role('listbox', 'Commands').shows(/^\/calc.*\/create[^/]*$/s);
  await app.driver.press(Key.down);
  await app.css('[role="option"][aria-selected="true"]').shows('/create');
  await app.driver.press(Key.up);
  await app.driver.press(Key.tab);
  await app.composer.shows('/calc ');
  await app.role('listbox').disappears();
  await app.driver.press('7');
  await app.driver.press(Key.enter);
  await app.card('Calculation').shows('= 7');
  await app.answered('Direct mode');
  expect(await model.lastRequest()).toBeUndefined();

  await model.stop();
  await app.send('time in Tokyo');
  await app.role('alert').button('Use direct mode').click();
  await app.card('Time: Asia/Tokyo').appears();
  await expect.poll(() => app.replies.text(/^Direct mode/).texts()).toHaveLength(2);
  await app.role('alert').disappears();
});

test("the built-in tools' process ends when the window rests, and the next call starts another", async () => {
  const { machine, app } = await readyWindow();
  const toolboxes = async () =>
    (await machine.run('pgrep', ['--parent', String(desktop()), '--full', 'mcp --managed'])).stdout;
  const desktop = () => machine.descendants().find(({ command }) => command.includes('errand-desktop'))?.pid;
  writeFileSync(join(machine.workspace, 'before.txt'), '');
  await app.send('/files');
  await app.conversation.shows('before.txt');
  expect(await toolboxes()).not.toBe('');
  await expect.poll(toolboxes, { timeout: 60_000, interval: 500 }).toBe('');
  writeFileSync(join(machine.workspace, 'after.txt'), '');
  await app.send('/files');
  await app.conversation.shows('after.txt');
});
