import { test } from 'vitest';
import { seedChats } from '../harness/history';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { Key } from '../harness/webdriver';
import { studio } from './studio';

test.each(['light', 'dark'] as const)('what is left unanswered, put away or unsaved, %s', async (theme) => {
  const machine = new Machine();
  await ScriptedModel.serve(machine);
  await seedChats(machine, [
    { title: 'Ferry times', messages: ['When is the first ferry?', 'At nine.'] },
    { title: 'Tax dates', messages: ['When is the return due?', 'In April.'] },
  ]);
  const { app, shoot } = await studio(machine, theme);
  await app.choose('Move to folder', 'Tax dates');
  await app.field('Name').fill('Money\n');
  await app.choose('Pin', 'Tax dates');
  await app.chat('Ferry times').click();
  await app.role('article', 'You').button('Fork from here').click();
  await app.button('Ask for a reply').appears();
  await app.choose('Archive', 'Ferry times (fork)');
  await app.button('Dismiss').click();
  await shoot('leaving-archived-fork');

  await app.openSettings('General');
  await app.button('Add instructions').click();
  await app.field('Instructions').fill('Keep answers short.');
  await app.driver.press(Key.escape);
  await app.button('Keep editing').appears();
  await shoot('leaving-discard');
});
