import { test } from 'vitest';
import { homeFile, pick, PICTURE } from '../harness/attachments';
import { Machine, program } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { Key } from '../harness/webdriver';
import { studio } from './studio';

test.each(['light', 'dark'] as const)('the composer, %s', async (theme) => {
  const machine = new Machine();
  machine.writeServers({ kitchen: { command: program('examples/errand-testkit'), args: ['rich', '--many'] } });
  const model = await ScriptedModel.serve(machine);
  const { app, shoot } = await studio(machine, theme);
  app.expectError('empty.txt has no text');
  await model.script({ text: 'Leek soup would suit.' });

  await pick(
    app,
    homeFile(machine, 'guests.csv', 'Name,Diet\nAnna,vegan\n'),
    PICTURE,
    homeFile(machine, 'empty.txt', ''),
  );
  await app.composer.fill('What shall I cook? @');
  await app.role('listbox', 'Resources').appears();
  await shoot('composer-attachments');
  await app.driver.press(Key.enter);
  await app.button('Send').click();
  await app.answered('would suit');

  await app.button('Tools').click();
  await app.button('Instructions for this chat…').click();
  await app.field('Instructions').fill('Answer in verse.');
  await shoot('composer-instructions');
  await app.button('Save').click();
  await app.button('Tools').click();
  await app.dialog.button(/^kitchen/).click();
  await app.role('switch', /^roots/i).click();
  await shoot('composer-tools');
  await app.driver.press(Key.escape);

  await app.button(/^Open guests.csv/).click();
  await shoot('composer-text');
  await app.button('Close').click();
  await app.button('Attach').click();
  await app.role('menuitem', /resource/).click();
  await shoot('composer-resources');
  await app.button('Close').click();
  await app.composer.fill('/kitchen\n');
  await shoot('composer-prompt');
});
