import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Desktop } from '../harness/desktop';
import { firstLine, Machine, program } from '../harness/machine';
import { ScriptedModel } from '../harness/model';

test('with something scheduled, closing frees the web view and says so once, and a launch brings it back', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  await ScriptedModel.serve(machine);
  await machine.errand(['reminders', 'add', 'Water the plants', '--at', 'in 3 hours']);
  const app = await App.open(machine);
  await app.closeToTray();
  await expect.poll(() => desktop.webViews()).toBe(0);
  await desktop.notified('Errand is still running');

  await machine.output(program('errand-desktop'), []);
  await desktop.close('^Errand$');
  await expect.poll(() => desktop.webViews()).toBe(0);
  expect(desktop.timesNotified('Errand is still running')).toBe(1);
});

test('a start in the tray collects the ended children that a restart has left it', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  const restart = `import os, sys
child = os.fork() or os._exit(0)
os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
print(child, flush=True)
os.execv(sys.argv[1], sys.argv[1:])`;
  const child = await firstLine(machine.start('python3', ['-c', restart, program('errand-desktop'), '--background']));
  await desktop.trayMenu();
  expect(existsSync(`/proc/${child}`)).toBe(false);
});

test('the tray names the next item, opens both windows, and quits', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  await machine.errand(['reminders', 'add', 'Water the plants', '--at', 'in 3 hours']);
  const errand = desktop.launch('--background');
  const labels = [...(await desktop.trayMenu()).keys()];
  expect(labels.join('|')).toMatch(/^Open Errand\|New chat\|Quick ask\|.*: Water the plants\|Quit$/);
  expect(desktop.webViews()).toBe(0);

  await desktop.pickFromTray('Quick ask');
  await desktop.display.find('^Quick ask$');
  await desktop.pickFromTray('New chat');
  await desktop.display.find('^Errand$');
  await Promise.all([once(errand, 'exit'), desktop.pickFromTray('Quit')]);
  expect(errand.exitCode).toBe(0);
});

test('with no window, a notification comes and opens one, and so do the shortcut and --quick', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  const { display } = desktop;
  await machine.errand(['reminders', 'add', 'Stretch', '--at', 'in 4 seconds']);
  desktop.launch('--background');
  await desktop.notified('Stretch');

  await display.xdotool('key', 'ctrl+shift+space');
  await desktop.close('^Quick ask$');
  await machine.errand(['--quick']);
  await display.find('^Quick ask$');

  await desktop.clickNotification();
  await display.find('^Errand$');
});
