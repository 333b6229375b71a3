import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';
import { createFile, ScriptedModel } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { dailyReport, ENTITIES, MOOD_REPORT, openLibrary, scriptFile, SENTIMENT } from '../harness/scripts';
import { FakeWeb } from '../harness/web';
import { Key } from '../harness/webdriver';

const calling = (name: string, args: object) => ({ calls: [{ name, arguments: args }] });

test('the model writes a tool, a handler and a flow, and all three work after a restart with no model', async () => {
  const machine = new Machine();
  await FakeWeb.serve(machine);
  const model = await ScriptedModel.serve(machine);
  let app = await App.open(machine);
  const review = app.role('region', 'Review');
  await model.script(
    calling('create_tool', SENTIMENT),
    calling('create_handler', ENTITIES),
    calling('create_flow', MOOD_REPORT),
    calling('mood_report', { topic: 'tea' }),
    calling('create_tool', { ...SENTIMENT, name: 'unwanted' }),
    { text: 'All set.' },
  );
  await app.send('Make me a mood report');

  await review.shows('Keep the tool sentiment?');
  await app.chat('Make me').shows('Waiting for you');
  await review.role('list', 'Permissions').shows('It can reach nothing else');
  await review.css('.line:last-child .hljs-keyword').shows('return');
  await review.button('Give it a trial run').click();
  await review.field(/^Text/).fill('I love it\n');
  await review.role('group', 'Run').shows(/positive.*score 1.*peak memory · 0 calls/s);
  expect(existsSync(scriptFile(machine, 'sentiment.js'))).toBe(false);
  await review.button('Accept').click();

  await review.shows('Keep the handler entities?');
  await review.button('Accept').click();
  await review.role('list', 'Flow').shows(/Call web_search.*For each of.*Call sentiment.*Notify in the chat/s);
  await review.button('Accept').click();
  await app.card('Notification: Mood on tea').shows('2 results are positive.');
  await review.shows('Keep the tool unwanted?');
  await review.button('Decline').click();
  await app.answered('All set.');
  expect((await model.heard('tool')).at(-1)).toContain('did not accept');
  await app.button('sentiment is in your Library').click();
  await app.role('heading', 'sentiment').appears();
  expect(readdirSync(scriptFile(machine, '')).sort()).toEqual(['entities.js', 'mood_report.json', 'sentiment.js']);

  await app.quit();
  await model.stop();
  delete machine.env.NVIDIA_API_KEY;
  delete machine.env.NVIDIA_API_BASE;
  app = await App.open(machine);
  await app.button('Continue without a key').click();
  await app.composer.fill('/sent');
  await app.role('listbox', 'Commands').shows('/sentiment');
  await app.send('/sentiment a bad deal for $40');
  await app.conversation.role('group', 'Returned value').shows('negative');
  const handler = app.call('Handler entities');
  await handler.button(/added context/).click();
  await handler.shows('Amounts: $40');

  await app.button('Tools').click();
  await app.dialog.button(/^Handlers/).click();
  await app.role('switch', 'entities').click();
  await app.button('Tools · 1 off').appears();
  await app.driver.press(Key.escape);
  await app.send('/mood_report tea for $5');
  await app.card('Notification: Mood on tea for').shows('2 results are positive.');
  await app.role('list', 'Steps').shows(/search.*each.*judge × 2.*sum.*tell/s);
  expect(await handler.texts()).toHaveLength(1);

  await openLibrary(app);
  await app.button('Try it: entities').click();
  await app.dialog.button('Run').click();
  await app.dialog.role('group', 'Returned value').shows('Amounts: $120');
  await app.button('Close').click();
  await app.button('Try it: mood_report').click();
  await app.dialog.field(/^Topic/).fill('coffee\n');
  await app.dialog.role('region', 'Notification: Mood on coffee').shows('2 results are positive.');
});

test('throwaway code is approved as code, shows its calls under it, and follows the trust level and limits', async () => {
  const { machine, model, app } = await readyWindow();
  const code = `const sum = await tools.calculator({ expression: '6 * 7' });
await tools.create_file(${JSON.stringify(createFile('answer', '42').arguments)});
return { ...sum, expression: 'forged' };`;
  await model.script(calling('run_code', { code }), { text: 'It is 42.' });
  await app.send('Work it out');
  await app.approval.css('.line:last-child .hljs-keyword').shows('return');
  await app.approval.button('Allow once').click();
  await app.approval.shows('answer.md');
  await app.approval.button('Allow 1 change').click();
  await app.answered('It is 42.');
  await app
    .call('Under Run code')
    .role('region', /^Calculation/)
    .shows('= 42');
  expect(await app.card('Calculation').texts()).toHaveLength(1);
  expect(readdirSync(machine.workspace)).toEqual(['answer.md']);
  await app
    .call('Run code')
    .button(/3 lines.*2 calls/)
    .click();
  await app.role('group', 'Returned value').shows('forged');

  await app.openSettings('Scripts');
  await app.role('radio', /^Run throwaway code unasked/).click();
  await app.button(/^Limits/).click();
  await app.field('Tool calls').fill('0\n');
  await app.button('Add a model').click();
  await app.field('Search or type a model').fill('Other/Model');
  await app.role('option', /^Use/).click();
  await app.role('radiogroup', 'Trust in other/model').text('Off').click();
  await expect.poll(() => machine.filesContaining('"other/model" = "off"')).toHaveLength(1);
  await app.closeSettings();
  await model.script(calling('run_code', { code }), { text: 'No luck.' });
  await app.send('Again');
  await app.answered('No luck.');
  expect((await model.heard('tool')).at(-1)).toMatch(/limit of 0/);
});

test('the chat shows what handlers blocked and rewrote, and the step at which a flow failed', async () => {
  const { machine, model, app } = await readyWindow();
  const code = `if (signal.type === 'reply') return emit({ rewrite: signal.text.replace('hunter2', 'hidden') });
return signal.name === 'create_file' ? emit({ block: 'No files today.' }) : skip();`;
  await model.script(
    calling('create_flow', dailyReport('08:00')),
    calling('create_handler', { name: 'guard', description: 'Guard.', on: ['tool_call', 'reply'], code }),
    { text: 'Kept.' },
    calling('daily_report', {}),
    { text: 'The word hunter2 is safe.' },
  );
  await app.send('Guard my files');
  for (const name of ['daily_report', 'guard']) {
    await app.role('region', 'Review').shows(`${name}?`);
    await app.button('Accept').click();
  }
  await app.answered('Kept.');
  await app.send('Write the report');
  await app.answered('The word hidden is safe.');
  await app.call('Daily report').shows('Failed at write');
  await app.call('Under Create file').shows(/guard.*blocked a tool call.*No files today/s);
  expect(readdirSync(machine.workspace)).toEqual([]);
  await app.text(/hunter2/).disappears();
  await app.button(/rewrote a reply/).click();
  await app.role('group', 'Before').shows('hunter2');
});

test('a scheduled flow runs unattended on two days, and leaves two dated files', async () => {
  // Time passes by moving east: it is accepted at UTC−12 and due half an hour later, then an hour and 25 hours go by.
  const at = new Date(Date.now() - 11.5 * 3_600_000).toISOString().slice(11, 16);
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  let app = await App.open(machine, { TZ: 'Etc/GMT+12' });
  await model.script(calling('create_flow', dailyReport(at)), { text: 'Scheduled.' });
  await app.send('Write a report each day');
  await app.role('region', 'Review').shows(`Every day at ${Number(at.slice(0, 2)) % 12 || 12}${at.slice(2)}`);
  await app.role('switch', 'Let it use these tools without asking').click();
  await app.button('Accept').click();
  await app.answered('Scheduled.');
  expect(readdirSync(machine.workspace)).toEqual([]);

  for (const [runsBefore, TZ] of ['Etc/GMT+11', 'Etc/GMT-13'].entries()) {
    // Closing the window would leave Errand in the tray.
    await app.quit(() => app.pressNatively('ctrl+q'));
    app = await App.open(machine, { TZ });
    await openLibrary(app, 'Latest results');
    await expect.poll(() => app.role('region', /^Result: Report of/).texts()).toHaveLength(runsBefore + 1);
  }
  const dated = expect.stringMatching(/^report-\d{4}-\d\d-\d\d\.md$/) as string;
  expect(readdirSync(machine.workspace)).toEqual([dated, dated]);

  await openLibrary(app);
  await app.role('group', 'daily_report').shows(/Next run.*Last run/s);
  await app.button('daily_report').click();
  await app.role('region', 'Runs').shows(/Unattended.*Unattended/s);
  await app.button('Pause').click();
  await app.role('main').shows(/Paused.*No run is due/s);
});
