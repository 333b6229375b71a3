import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';
import { recordOpenings } from '../harness/opener';
import { directWindow } from '../harness/scene';

test('file cards preview and undo, also after a restart, and a folder is granted and revoked', async () => {
  const machine = new Machine();
  const opened = recordOpenings(machine);
  const inWorkspace = (name: string) => join(machine.workspace, name);
  const outside = join(machine.home, 'letters');
  mkdirSync(outside);
  writeFileSync(join(outside, 'run.sh'), 'echo "hello"\n');
  writeFileSync(inWorkspace('costs.csv'), 'Item,Cost\n"Tram, return",7\n');
  writeFileSync(inWorkspace('plan.txt'), 'Leave in May\n');
  const app = await directWindow(machine);
  const change = async (request: string, diff: RegExp, card: string) => {
    await app.send(request);
    await app.approval.role('group', 'Changes').shows(diff);
    await app.approval.button('Allow once').click();
    await app.card(card).button('Undo').appears();
    return app.card(card);
  };

  const created = await change('create file notes.md with # Hello', /\+1.*# Hello/s, 'Created file: notes.md');
  await created.role('heading', 'Hello').appears();
  await created.button('Open').click();
  await expect.poll(opened).toEqual([inWorkspace('notes.md')]);
  await created.button('Save as').click();
  await app.answerNatively('agree', join(outside, 'copy.md'));
  await created.shows('Saved as');
  expect(readFileSync(join(outside, 'copy.md'), 'utf8')).toContain('# Hello');
  await (await app.ask('list my files', 'Folder')).shows(/costs\.csv.*notes\.md.*plan\.txt/s);
  await (await app.ask('/find tram', 'File search')).css('mark').shows('Tram');
  await created.button('Undo').click();
  await created.shows('Undone');
  await created.button('Open').disappears();
  expect(existsSync(inWorkspace('notes.md'))).toBe(false);

  await change('replace May with June in plan.txt', /Leave in May.*Leave in June/s, 'Edited file');
  await (await change('delete costs.csv', /−2/, 'Deleted file')).role('cell', 'Tram, return').appears();

  await app.send(`read ${outside}/run.sh`);
  await app.answerNatively('grant');
  const script = app.card('Read file');
  await script.css('.hljs-string').shows('"hello"');
  await script.button('Show in folder').appears();
  expect(await script.button('Open').texts()).toEqual([]);
  await app.quit();

  writeFileSync(inWorkspace('plan.txt'), 'Stay at home\n');
  const reopened = await App.open(machine);
  reopened.expectError('plan.txt has changed since', 'run.sh is outside the folders');
  await reopened.chat('create file').click();
  await reopened.card('Created file').shows('Undone');
  await reopened.card('Folder').shows('notes.md');
  await reopened.card('File search').shows('Tram, return');
  await reopened.card('Deleted file').button('Undo').click();
  await reopened.card('Deleted file').shows('Undone');
  expect(readFileSync(inWorkspace('costs.csv'), 'utf8')).toBe('Item,Cost\n"Tram, return",7\n');
  await reopened.card('Edited file').button('Undo').click();
  await reopened.card('Edited file').role('alert').shows('has changed since');
  expect(readFileSync(inWorkspace('plan.txt'), 'utf8')).toBe('Stay at home\n');

  await reopened.openSettings('General');
  await reopened.role('group', 'letters').button('Revoke').click();
  await reopened.text('File tools reach only the workspace.').appears();
  await reopened.button('Grant a folder').click();
  await reopened.answerNatively('cancel');
  await reopened.button('Grant a folder').becomesEnabled();
  await reopened.closeSettings();
  await reopened.card('Read file').shows('No longer available');
  await reopened.send(`read ${outside}/run.sh`);
  await reopened.answerNatively('stray Return');
  await reopened.role('alert').button('Show the folders').appears();
});
