import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';
import { createFile, ScriptedModel } from '../harness/model';
import { fillDownloads, invoiceScript, killWhileCopying, namesIn, organize, writeInWorkspace } from '../harness/plans';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

const changesOf = (app: App) => app.role('group', "This reply's changes");

test('a plan of 5,000 moves takes one approval with rows unticked, one Undo and one Redo', async () => {
  const { machine, model, app } = await readyWindow();
  const elements = () => app.conversation.css('*').evaluate<number>('return elements.length');
  fillDownloads(machine, 5_000);
  await model.script(
    { calls: [organize({ action: 'sort', path: 'Downloads', by: 'type, year' })] },
    { text: 'Sorted.' },
  );
  await app.send('Sort Downloads by type and year');
  await app.approval.shows(/5,?000 changes/);

  await app.approval.field('All changes').click();
  expect(await app.approval.button('Allow 0 changes').evaluate('return elements[0].disabled')).toBe(true);
  await app.driver.press(' ');
  await app.approval.field('All in Music/2024').click();
  await app.approval.button(/^Documents\/2024/).click();
  await app.approval.field(/^Move file-0\.pdf to/).click();
  expect(await app.approval.field('All in Documents/2024').evaluate('return elements[0].indeterminate')).toBe(true);
  await app.approval.button('Next page').click();
  await app.approval.role('group', 'Documents/2024').shows('499 of 500');
  expect(await elements()).toBeLessThan(2_500);

  await app.driver.press(Key.control, 'n');
  await app.chat('Sort Downloads').click();
  await app.approval.field('Filter by name').fill('file-4321.');
  await app.approval.field('All that match').click();
  await app.approval.button(/^Allow 4,?498 changes/).click();
  await app.answered('Sorted.');
  expect((await model.heard('tool')).at(-1)).toMatch(/left them out \(502\).*file-4321\.jpg/s);
  const loose = () => namesIn(machine, 'Downloads').filter((name) => name.startsWith('file-'));
  expect(loose()).toHaveLength(502);

  const card = app.card('File changes');
  await card.button('502 changes that you left out').click();
  await card.role('group', 'Left out').shows(/Music\/2024\s+500 changes/);
  await app
    .call('Organize files')
    .button(/^Organize files/)
    .click();
  expect(await elements()).toBeLessThan(1_000);

  await changesOf(app).button('Undo').click();
  await card.shows('Undone');
  expect(namesIn(machine, 'Downloads')).toHaveLength(5_000);
  await changesOf(app).button('Redo').hasFocus();
  await app.driver.press(Key.enter);
  await changesOf(app).button('Undo').appears();
  expect(loose()).toHaveLength(502);
});

test("a script's changes are approved together, and Undo says what it left alone", async () => {
  const { machine, model, app } = await readyWindow();
  await model.script({ calls: [invoiceScript(machine)] }, { text: 'Renamed.' });
  await app.send('Rename these invoices by their date and sender');
  await app.approval.button('Allow once').click();
  await app.approval.shows(/Rename\s+scan1\.txt\s+2026-03-04 Acme\.txt/);
  await app.approval.role('group', 'Changes').shows('2026-05-17 Waterworks.txt');
  await app.call('Create file').shows('Rehearsed');
  expect(namesIn(machine, 'Invoices')).toEqual(['scan1.txt', 'scan2.txt']);
  await app.approval.button('Allow 3 changes').click();
  await app.answered('Renamed.');
  await app.call('Under Run code').role('region', 'File changes: 1 new file, 2 moves').appears();
  expect(namesIn(machine, 'Invoices')).toEqual(['2026-03-04 Acme.txt', '2026-05-17 Waterworks.txt', 'index.md']);

  writeInWorkspace(machine, 'Invoices/index.md', 'My own notes');
  await changesOf(app).button('Undo').click();
  await changesOf(app).shows(/partly undone.*Undo.*Redo.*index\.md/s);
  expect(namesIn(machine, 'Invoices')).toEqual(['index.md', 'scan1.txt', 'scan2.txt']);
});

test("a reply's Undo and its cards follow each other, and a single change has one Undo", async () => {
  const { machine, model, app } = await readyWindow();
  await model.script({ calls: [createFile('one', '1')] }, { text: 'Made one.' });
  await app.send('Make one');
  await app.approval.button('Allow once').click();
  await app.answered('Made one.');
  await app.conversation.button('Undo').click();
  await changesOf(app).button('Redo').click();
  await app.card('Created file').button('Undo').appears();
  await changesOf(app).disappears();

  await model.script({ calls: [createFile('two', '2'), createFile('three', '3')] }, { text: 'Made two more.' });
  await app.send('Make two more');
  await app.approval.role('group', 'Both calls').button('Allow once').click();
  await changesOf(app).shows('Changed 2 files');
  await app.card('Created file: two').button('Undo').click();
  await changesOf(app).shows('partly undone');
  await changesOf(app).button('Undo').click();
  await app.card('Created file: three').shows('Undone');
  expect(namesIn(machine, '.')).toEqual(['one.md']);
});

test('a deletion past the cap warns first, and offers no standing rule', async () => {
  const { machine, model, app } = await readyWindow();
  truncateSync(writeInWorkspace(machine, 'film.mp4'), 3_000_000);
  await app.openSettings('General');
  await app.button(/^Limits/).click();
  await app.field('Space for Undo, in MiB').fill('1\n');
  await app.closeSettings();
  await model.script({ calls: [organize({ action: 'delete', path: 'film.mp4' })] }, { text: 'Kept.' });
  await app.send('Delete the film');
  await app.approval.shows(/can't be brought back.*Delete\s+film\.mp4\s+3 MB/s);
  expect(await app.approval.role('group', 'Answer').role('button').texts()).toEqual(['Allow 1 change', 'Deny']);
  await app.approval.button('Deny').click();
  await app.answered('Kept.');
  expect(namesIn(machine, '.')).toEqual(['film.mp4']);
});

test('a plan that a kill interrupted can be finished, or gone back from', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  const files = fillDownloads(machine, 3_000);
  await killWhileCopying(machine, model, { title: 'First copy', files, folder: 'First' });
  await killWhileCopying(machine, model, { title: 'Second copy', files, folder: 'Second' });
  const app = await App.open(machine);

  await app.chat('First copy').click();
  await changesOf(app).button('Finish').click();
  await changesOf(app).button('Undo').appears();
  expect(namesIn(machine, 'First')).toHaveLength(files.length);

  await app.chat('Second copy').click();
  await changesOf(app).button('Go back').click();
  await changesOf(app).shows('Undid');
  expect(namesIn(machine, '.')).toEqual(['Downloads', 'First']);
});
