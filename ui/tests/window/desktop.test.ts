import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { startBus } from '../harness/keychain';
import { Machine, program } from '../harness/machine';
import { createFile, ScriptedModel } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

test('menus and shortcuts work, a second launch opens nothing, and size and zoom are remembered', async () => {
  const { machine, app } = await readyWindow();
  await app.resize(1000, 600);
  const width = (window: App) => () => window.driver.execute('return innerWidth');

  await app.pickFromFileMenu(5);
  await app.role('navigation', 'Settings').appears();
  await app.closeSettings();
  await app.pressNatively('ctrl+slash');
  await app.dialog.shows(/Keyboard shortcuts[^]*Ctrl\+K/);
  await app.driver.press(Key.control, ',');
  await app.button('Close').click();
  await app.sidebar.appears();
  await app.driver.press(Key.control, ',');
  await app.role('navigation', 'Settings').appears();
  await app.pressNatively('ctrl+n');
  await app.composer.appears();

  // Were a key heard by both the menu and the page, it would zoom by two steps.
  await app.pressNatively('ctrl+minus', 'ctrl+minus');
  await expect.poll(width(app)).toBe(1250);
  await app.driver.press(Key.control, '0');
  await expect.poll(width(app)).toBe(1000);
  await app.driver.press(Key.control, '=');
  await app.driver.press(Key.control, '=');
  await expect.poll(width(app)).toBe(800);

  await machine.output(program('errand-desktop'), []);
  const windows = await machine.output('xdotool', ['search', '--onlyvisible', '--name', '^Errand$']);
  expect(windows.trim().split('\n')).toHaveLength(1);

  await expect.poll(() => readFileSync(join(machine.errandHome, 'state.json'), 'utf8')).toContain('1.25');
  await app.quit();
  await expect.poll(width(await App.open(machine))).toBe(800);
});

test('the desktop is told of a question and a finished turn, only while the window is behind', async () => {
  const machine = new Machine();
  await startBus(machine);
  let heard = '';
  const monitor = machine.start('dbus-monitor', ["interface='org.freedesktop.Notifications'"]);
  monitor.stdout.on('data', (bytes: Buffer) => (heard += bytes.toString()));
  await expect.poll(() => heard).toContain('NameLost');
  const model = await ScriptedModel.serve(machine);
  const app = await App.open(machine);

  await model.script({ text: 'Seen' }, { calls: [createFile('note', 'Hi')] }, { text: 'Written' });
  await app.send('Errands');
  await app.answered('Seen');
  await app.leave();
  await app.send('Write a note');
  await expect.poll(() => heard).toMatch(/"Errands"\s+string "Errand is waiting for you\."/);
  expect(heard).not.toContain('The reply is ready.');
  await app.approval.button('Allow once').click();
  await expect.poll(() => heard).toContain('The reply is ready.');
});
