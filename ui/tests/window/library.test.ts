import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { homeFile, pick } from '../harness/attachments';
import { Machine } from '../harness/machine';
import { directWindow } from '../harness/scene';
import { ENTITIES, openLibrary, retype, scriptFile } from '../harness/scripts';
import { Key } from '../harness/webdriver';

test('a script is made from a template, edited, changed on disk, restored, exported and deleted', async () => {
  const machine = new Machine();
  const app = await directWindow(machine);
  app.expectError('On line 1: SyntaxError', 'mine has changed since it was accepted', "not one of Errand's scripts");
  const review = app.role('region', 'Review');
  const code = app.role('group', 'Code');
  const file = scriptFile(machine, 'mine.js');
  await openLibrary(app);
  await app.button('Start from a template').click();
  await app.role('group', 'Text analysis').button('Use').click();
  await app.field('Name').fill('mine');
  await app.button('How to write a tool').click();
  await app.role('group', 'Guide').shows('async JavaScript function');
  await app.button('Review').click();
  await review.button('Accept').click();
  await app.role('group', 'Version 1').shows('In use');

  await app.button('Edit').click();
  await retype(code, 'return eval');
  const layout = 'return getComputedStyle(elements[0].shadowRoot.querySelector(".cm-scroller")).display';
  expect(await code.css('.editor').evaluate(layout), 'the editor is styled under the CSP').toBe('flex');
  await retype(code, 'return )');
  await app.button('Review').click();
  await app.role('alert').shows(/line 1/i);
  await retype(code, 'return 41');
  await app.closeSettings();
  await openLibrary(app, 'mine');
  await app.button('Review').click();
  await review.css('ins').shows('return 41');
  await review.button('Accept').click();
  await app.role('group', 'Version 2').shows('In use');

  writeFileSync(file, readFileSync(file, 'utf8').replace('return 41', 'return 42'));
  await app.role('main').shows('Needs review');
  await app.closeSettings();
  await app.send('/mine anything');
  await app.button('Open the Library').click();
  await app.button('Review mine').click();
  await review.role('group', 'Changes').shows(/return 41.*return 42/s);
  await review.button('Accept').click();
  await app.button('Try it: mine').click();
  await app.dialog.button('Run').click();
  await app.dialog.role('group', 'Returned value').shows('42');
  await app.button('Close').click();
  await app.role('region', 'Runs').shows('42');

  await app.role('group', 'Version 1').button('Restore').click();
  await review.css('del').shows('return 42');
  await review.button('Accept').click();
  await app.role('group', 'Version 4').shows('In use');
  expect(readFileSync(file, 'utf8')).toContain('const GOOD');

  const copy = join(machine.home, 'copy.js');
  await app.choose('Export…', 'mine');
  await app.answerNatively('agree', copy);
  await expect.poll(() => existsSync(copy) && readFileSync(copy, 'utf8')).toBe(readFileSync(file, 'utf8'));
  writeFileSync(file, 'not a script');
  await app.role('main').shows(/Broken.*not one of Errand's scripts/s);
  await app.choose('Delete', 'mine');
  await app.dialog.button('Delete').click();
  await app.role('main').shows('Nothing here yet');
  expect(existsSync(file)).toBe(false);

  await pick(app, homeFile(machine, 'notes.js', 'Milk'));
  await app.role('alert').shows("not one of Errand's scripts");
  await pick(app, copy);
  await review.button('Decline').click();
  await app.role('main').shows('Nothing here yet');
  for (const name of ['first', 'second']) {
    await pick(app, homeFile(machine, `${name}.json`, JSON.stringify({ ...ENTITIES, name })));
    await review.button('Accept').click();
    await app.role('heading', name).appears();
    await openLibrary(app);
  }

  const handlers = app.role('region', 'Handlers');
  await app.answerLate('order_handlers');
  await app.button('Move first down').click();
  await handlers.shows(/second.*first/s);
  await app.driver.press(Key.shift, Key.tab);
  await app.driver.press(Key.enter);
  await handlers.shows(/first.*second/s);
  await app.role('switch', 'Use second').click();
  await app.role('group', 'second').shows('Off');
});

test('a script is deleted from its own page, and no error shows', async () => {
  const machine = new Machine();
  const script = homeFile(machine, 'entities.json', JSON.stringify(ENTITIES));
  await machine.errand(['scripts', 'add', script, '--accept-scripts']);
  const app = await directWindow(machine);
  await openLibrary(app);
  await app.button(/^entities/).click();
  await app.role('group', 'Version 1').shows('In use');
  await app.answerLate('remove_script', 'list_scripts');
  await app.choose('Delete', 'entities');
  await app.dialog.button('Delete').click();
  await app.role('main').shows('Nothing here yet');
  await app.errors.check();
});
