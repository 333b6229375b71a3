import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Desktop } from '../harness/desktop';
import { listed, unreadChats } from '../harness/jobs';
import { Machine } from '../harness/machine';
import { createFile, ScriptedModel } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { dailyReport } from '../harness/scripts';

const PROMPT = 'Give me the weather and what is new in my Inbox folder.';

test('a routine is reviewed once, runs as an unread chat, and waits for what it may not use', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  const model = await ScriptedModel.serve(machine);
  const app = await App.open(machine);
  const routine = { name: 'create_routine', arguments: { prompt: PROMPT, schedule: 'every weekday at 7:30' } };
  await model.script({ calls: [routine] }, { text: 'It is set.' });
  await app.send('Every weekday at 7:30, give me the weather and what is new in my Inbox folder.');
  await app.approval.shows(/Keep this routine\?[^]*Every weekday at 7:30\sAM[^]*Inbox folder[^]*read-only tools/);
  expect(await app.approval.button('Always').texts()).toEqual([]);
  await app.approval.button('Choose tools').becomesEnabled();
  await app.approval.button('Choose tools').click();
  await app.approval.role('checkbox', 'Calculator').click();
  await app.approval.role('checkbox', 'Append to file').click();
  await app.approval.button('Keep routine').click();
  await app.answerNatively('agree');
  await app.card('Routine').shows(/Every weekday at 7:30\sAM · next/);
  const [kept] = await listed(machine, 'routines');
  expect(kept?.unasked).toEqual(expect.arrayContaining(['list_files', 'append_to_file']));
  expect(kept?.unasked).not.toContain('calculator');
  expect(kept?.unasked).not.toContain('create_file');

  await model.script(
    { calls: [{ name: 'list_files', arguments: {} }] },
    { calls: [createFile('digest', 'Sunny')] },
    { text: 'Sunny, and nothing is new.' },
  );
  await app.card('Routine').button('Show in Upcoming').click();
  const row = app.role('group', `Routine: ${PROMPT}`);
  await row.button('Run now').becomesEnabled();
  // The first reply notifies too, if it ends before the dialog has given the focus back.
  await desktop.dismissNotifications();
  await app.leave();
  await row.button('Run now').click();
  await desktop.notified('Errand is waiting for you.');
  await row.shows('Not finished yet');
  await desktop.clickNotification();
  await app.approval.button('Allow once').click();
  await app.answered('Sunny, and nothing is new.');
  await app.sidebar.button('Upcoming').click();
  await row.button(/Succeeded.*Sunny, and nothing is new/).click();
  await app.conversation.shows(PROMPT);
});

test('a routine that was missed runs once from the tray, marked late, and a missed reminder says so too', async () => {
  const machine = new Machine();
  const desktop = await Desktop.start(machine);
  const model = await ScriptedModel.serve(machine);
  await model.script({ text: 'Sunny, and nothing is new.' });
  // Time passes by moving east, by 25 hours.
  const [west, east] = [{ TZ: 'Etc/GMT+12' }, { TZ: 'Etc/GMT-13' }];
  const soon = new Date(Date.now() - 11.5 * 3_600_000).toISOString().slice(0, 16);
  await machine.errand(['routines', 'add', PROMPT, '--schedule', `daily at ${soon.slice(11)}`], { env: west });
  await machine.errand(['reminders', 'add', 'Stretch', '--at', soon], { env: west });
  Object.assign(machine.env, east);
  const errand = desktop.launch('--background');
  await desktop.notified('The reply is ready.');
  await desktop.notified('Late reminder');
  expect(await unreadChats(machine)).toEqual([expect.stringContaining(', late: Give me the weather')]);
  await Promise.all([once(errand, 'exit'), desktop.pickFromTray('Quit')]);

  const app = await App.open(machine);
  await app.sidebar.button('Upcoming').click();
  await app.role('group', 'Reminder: Stretch').shows('Due, late');
  await app.role('group', `Routine: ${PROMPT}`).shows(/, late\s+Sunny/);
});

test('“Repeat this…” keeps a request, and a tool that changes things is confirmed natively', async () => {
  const { machine, model, app } = await readyWindow();
  await model.script({ text: 'All tidy.' });
  await app.send('Tidy my notes');
  await app.answered('All tidy.');
  await app.button('Repeat this…').click();
  await app.field('Prompt').shows('Tidy my notes');
  app.expectError('not a schedule');
  await app.field('Schedule').fill('now and then\n');
  await app.dialog.shows('not a schedule');
  await app.field('Schedule').fill('every Monday');
  await app.dialog.button('Choose tools').click();
  await app.dialog.role('checkbox', 'Create file').click();
  await app.dialog.button('Save').click();
  await app.answerNatively('agree');
  await app.text('The routine is in Upcoming.').appears();

  await model.script({ calls: [createFile('tidy', 'Done')] }, { text: 'Tidied again.' });
  await app.sidebar.button('Upcoming').click();
  const row = app.role('group', 'Routine: Tidy my notes');
  await row.shows(/Every Monday at 9:00\sAM/);
  await row.button('Run now').click();
  await row.shows('Tidied again.');
  expect(existsSync(join(machine.workspace, 'tidy.md'))).toBe(true);

  await app.choose('Edit', 'Tidy my notes');
  await app.dialog.shows(/read-only tools, Create file/);
  await app.dialog.button('Choose tools').click();
  await app.dialog.role('checkbox', 'Create file').click();
  await app.field('Schedule').fill('daily at 18:00\n');
  await row.shows(/Every day at 6:00\sPM/);
  await app.closeSettings();
  await app.sidebar.role('img', 'Unread').appears();
});

test('Upcoming says why a routine was paused, and runs and pauses a flow too', async () => {
  const { machine, model, app } = await readyWindow();
  await machine.errand(['routines', 'add', 'Read the news', '--schedule', 'daily at 8']);
  const flow = JSON.stringify({ ...dailyReport('08:00'), steps: dailyReport('08:00').steps.slice(1) });
  await machine.errand(['tools', 'call', 'create_flow', flow, '--accept-scripts']);
  await app.sidebar.button('Upcoming').click();

  const routine = app.role('group', 'Routine: Read the news');
  for (const failures of [1, 2, 3]) {
    await model.script({ status: 401, body: { error: { message: 'Bad key' } } });
    await routine.button('Run now').click();
    const ended = async () => (await listed(machine, 'routines'))[0]?.runs.filter((run) => run.succeeded === false);
    await expect.poll(ended).toHaveLength(failures);
  }
  await routine.shows(/Paused[^]*in a row[^]*2 earlier runs/);
  await routine.button('Resume').click();
  await routine.shows(/Every day at 8:00\sAM · next/);

  const report = app.role('group', 'Flow: daily_report');
  await report.button('Run now').click();
  await report.role('img', 'Succeeded').appears();
  await report.button('Pause').click();
  await report.shows('Paused');
});
