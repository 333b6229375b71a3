import { existsSync, linkSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { App } from '../harness/app';
import { Desktop } from '../harness/desktop';
import { listed, unreadChats } from '../harness/jobs';
import { Machine, program } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { directWindow } from '../harness/scene';

test('a second reminder is never shown as done, and the chat stays at its end', async () => {
  const app = await directWindow(new Machine());
  await app.resize(720, 520);
  await app.ask('Remind me on Friday at 9am to call the dentist.', 'Reminder: call the dentist');
  await app.conversation.evaluate(`window.seen = '';
    new MutationObserver(() => (seen += elements[0].textContent)).observe(elements[0], { childList: true, subtree: true })`);
  const card = await app.ask('Remind me on Friday at 10am to call the vet.', 'Reminder: call the vet');
  await card.button('Add to calendar').appears();
  expect(await app.driver.execute('return seen')).not.toContain('Done or cancelled');

  await app.driver.execute(
    `[...document.querySelectorAll('button')].findLast((it) => it.innerText === 'Cancel').click()`,
  );
  await card.button('Set again').appears();
  const toEnd = 'const [view] = elements; return view.scrollHeight - view.scrollTop - view.clientHeight';
  await expect.poll(() => app.conversation.evaluate(toEnd)).toBeLessThan(5);
});

test('a reminder’s card spells out its time, and edits, saves, cancels and sets it again', async () => {
  const machine = new Machine();
  const app = await directWindow(machine);
  const card = await app.ask('Remind me on Friday at 9am to call the dentist.', 'Reminder: call the dentist');
  await card.shows(/Friday \d+ \w+ \d{4} at 9:00\sAM/);

  const entry = join(machine.home, '.config/autostart');
  expect(existsSync(entry)).toBe(false);
  await card.button('No thanks').click();
  await card.button('Start at login').disappears();

  app.expectError('is in the past');
  await card.button('Edit').click();
  await app.field('When').fill('2020-01-01 09:00\n');
  await app.dialog.shows('is in the past');
  await app.field('When').fill('Monday 8:15am');
  await app.dialog.text('Weekly').click();
  await app.dialog.button('Save').click();
  await card.shows(/Every Monday at 8:15\sAM · next Mon/);

  const file = join(machine.home, 'dentist.ics');
  await card.button('Add to calendar').click();
  await app.answerNatively('agree', file);
  await card.shows('Saved as');
  expect(readFileSync(file, 'utf8')).toContain('RRULE:FREQ=WEEKLY');

  await card.button('Cancel').click();
  await card.shows('Cancelled');
  expect(await listed(machine, 'reminders')).toEqual([]);
  await card.button('Set again').click();
  await app.dialog.button('Save').click();
  await card.button('Cancel').appears();
  expect(await listed(machine, 'reminders')).toMatchObject([{ when: 'Every Monday at 08:15' }]);

  const list = await app.ask('What are my reminders?', 'Upcoming');
  await list.role('group', 'Reminder: call the dentist').shows('Every Monday');
  await app.choose('Remove', 'call the dentist');
  await app.dialog.button('Remove').click();
  await list.shows('1 done or cancelled since');
});

test('a reminder comes with the window closed, and its notification opens the chat', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  const model = await ScriptedModel.serve(machine);
  const app = await App.open(machine);
  const reminder = { name: 'set_reminder', arguments: { text: 'Call the dentist', at: 'in 10 seconds' } };
  await model.script({ calls: [reminder] }, { text: 'I will.' });
  await app.ask('Remind me to call the dentist', 'Reminder');
  await app.closeToTray();
  await desktop.notified('Errand is still running');
  await desktop.dismissNotifications();

  await desktop.notified('Call the dentist');
  await expect.poll(() => desktop.webViews()).toBe(0);
  expect(await unreadChats(machine)).toHaveLength(1);
  await desktop.clickNotification();
  await desktop.display.find('^Errand$');
  await expect.poll(() => unreadChats(machine)).toEqual([]);
  expect(desktop.timesNotified('Call the dentist')).toBe(1);
});

test('a reminder that has fired marks its chat, where Done and Snooze wait', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  const app = await directWindow(machine);
  await app.ask('remind me in 20 minutes to take the pizza out', 'Reminder');
  const due = app.role('region', 'Due reminders');
  const row = app.role('group', 'Reminder: take the pizza out');
  async function fire() {
    await app.sidebar.button('Upcoming').click();
    await row.button('Run now').click();
    await row.button('Done').appears();
  }

  await fire();
  await desktop.notified('take the pizza out');
  await desktop.clickNotification();
  await due.button('Snooze').click();
  await app.role('menuitem', '1 hour').click();
  await due.disappears();
  await app.composer.hasFocus();

  await app.sidebar.button('New chat').click();
  await fire();
  await app.closeSettings();
  await app.sidebar.role('img', 'Unread').click();
  await app.sidebar.role('img', 'Unread').disappears();
  await due.button('Done').click();
  await app.card('Reminder').shows('Done or cancelled');
  await app.sidebar.button('Upcoming').click();
  await app.text('Nothing is scheduled').appears();
});

test('starting at login is offered at the first reminder, and is a switch in Settings', async () => {
  const machine = new Machine();
  const app = await directWindow(machine);
  const entry = join(machine.home, '.config/autostart/Errand.desktop');
  const card = await app.ask('remind me tomorrow at 9 to stretch', 'Reminder');
  await card.button('Start at login').click();
  await card.button('Start at login').disappears();
  expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=.*errand-desktop"? --background$/m);

  await app.openSettings('General');
  await app.role('switch', 'Start at login').click();
  await expect.poll(() => existsSync(entry)).toBe(false);
});

test('the entry that starts Errand at login quotes its folder', async () => {
  const folder = realpathSync(mkdtempSync(join(dirname(program('errand')), 'my $5 "apps" ')));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  for (const name of ['errand', 'errand-desktop'] as const) linkSync(program(name), join(folder, name));
  const machine = new Machine();
  vi.stubEnv('ERRAND_BIN_DIR', folder);
  const app = await directWindow(machine);
  await app.openSettings('General');
  await app.role('switch', 'Start at login').click();

  const entry = join(machine.home, '.config/autostart/Errand.desktop');
  await expect
    .poll(() => existsSync(entry) && readFileSync(entry, 'utf8'))
    .toMatch(/^Exec="\/.*\/my \\\\\$5 \\\\"apps\\\\" \w+\/errand-desktop" --background$/m);
});
