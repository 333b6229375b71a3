import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'vitest';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { dailyReport, ENTITIES, MOOD_REPORT, openLibrary, scriptFile, SENTIMENT } from '../harness/scripts';
import { FakeWeb } from '../harness/web';
import { studio } from './studio';

test.each(['light', 'dark'] as const)('scripts and the Library, %s', async (theme) => {
  const machine = new Machine();
  await FakeWeb.serve(machine);
  const model = await ScriptedModel.serve(machine);
  const { app, shoot } = await studio(machine, theme);
  const review = app.role('region', 'Review');
  const calls = [
    { name: 'create_tool', arguments: SENTIMENT },
    { name: 'create_handler', arguments: ENTITIES },
    { name: 'create_flow', arguments: MOOD_REPORT },
    { name: 'create_flow', arguments: dailyReport('08:00') },
    {
      name: 'run_code',
      arguments: { code: "const { value } = await tools.calculator({ expression: '6 * 7' });\nreturn value;" },
    },
  ];
  await model.script(...calls.map((call) => ({ calls: [call] })), { text: 'All set.' });

  await app.send('Make me a mood report');
  for (const name of ['sentiment', 'entities', 'mood_report', 'daily_report']) {
    await review.shows(`${name}?`);
    if (name === 'entities') {
      await review.button('Give it a trial run').click();
      await review.button('Run').click();
      await review.role('group', 'Run').appears();
    }
    await shoot(`review-${name}`, review);
    await review.button('Accept').click();
  }
  await shoot('script-approval', app.approval);
  await app.button('Allow once').click();
  await app.answered('All set.');
  await shoot('script-chat');
  await app.send('/mood_report tea for $5');
  await app.role('list', 'Steps').appears();
  await shoot('script-flow', app.card('Notification'));

  await openLibrary(app);
  await app.button('Try it: mood_report').click();
  await app.dialog.field(/^Topic/).fill('coffee\n');
  await app.dialog.role('list', 'Steps').appears();
  await shoot('library-try');
  await app.button('Close').click();
  const file = scriptFile(machine, 'sentiment.js');
  writeFileSync(file, readFileSync(file, 'utf8').replace('hate', 'hate|awful'));
  writeFileSync(scriptFile(machine, 'shout.json'), JSON.stringify({ ...ENTITIES, name: 'shout' }));
  writeFileSync(scriptFile(machine, 'notes.js'), 'Milk');
  await app.role('main').shows('Broken');
  await shoot('library');
  await app.button('Review sentiment').click();
  await shoot('library-diff', review);
  await app.button('Edit').click();
  await shoot('library-editor', app.field('Name'));
  await openLibrary(app);
  await app.button('mood_report').click();
  await shoot('library-script');
  await openLibrary(app);
  await app.choose('Edit', 'daily_report');
  await app.text('Weekly').click();
  await shoot('library-schedule', app.field('Time'));
  await openLibrary(app, 'Latest results');
  await shoot('library-results');
  await openLibrary(app, 'Templates');
  await shoot('library-templates');
  await openLibrary(app, 'Trust and limits');
  await app.button('Add a model').click();
  await app.field('Search or type a model').fill('my-model\n');
  await shoot('script-settings', app.role('heading', 'Scripts'));
});
