import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { runCalls } from '../harness/documents';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { fillDownloads, invoiceScript, killWhileCopying, organize, writeInWorkspace } from '../harness/plans';
import { openLibrary } from '../harness/scripts';
import { writeSettings } from '../harness/settings';
import { writeSkill } from '../harness/skills';
import { Key } from '../harness/webdriver';
import { studio } from './studio';

describe.each(['light', 'dark'] as const)('%s', (theme) => {
  test('plans and Undo', async () => {
    const machine = new Machine();
    const model = await ScriptedModel.serve(machine);
    const files = fillDownloads(machine, 2_000);
    await killWhileCopying(machine, model, { title: 'Back up Downloads', files, folder: 'Backup' });
    writeSettings(machine, '[undo]\nmib = 1');
    truncateSync(writeInWorkspace(machine, 'Downloads/old/film.mp4'), 48_000_000);
    const { app, shoot } = await studio(machine, theme);
    const changes = app.role('group', "This reply's changes");

    const sort = { action: 'sort', path: 'Downloads', by: 'type, year' };
    await model.script({ calls: [organize({ action: 'delete', path: 'Downloads/old/film.mp4' }, sort)] });
    await model.script({ text: 'Downloads is sorted.' });
    await app.send('Sort Downloads by type and year');
    await app.approval.button(/^old/).click();
    await app.approval.button(/^Archives\/2024/).click();
    await app.approval.field(/^Move file-1012\.zip/).click();
    await shoot('plan-approval', app.approval);
    await app.approval.field(/^Delete/).click();
    await app.approval.button(/^Allow/).click();
    await app
      .card('File changes')
      .button(/left out/)
      .click();
    await changes.appears();
    await shoot('plan-card', app.card('File changes'));

    await app.driver.press(Key.control, 'n');
    await model.script({ calls: [invoiceScript(machine)] }, { text: 'The invoices are renamed.' });
    await app.send('Rename these invoices by their date and sender');
    await app.approval.button('Allow once').click();
    await app.approval.button('Allow 3 changes').becomesEnabled();
    await shoot('plan-rehearsal', app.approval);
    await app.approval.button('Allow 3 changes').click();
    await changes.appears();
    writeInWorkspace(machine, 'Invoices/index.md', 'My own notes');
    writeInWorkspace(machine, 'Invoices/scan1.txt', 'Another scan');
    await changes.button('Undo').click();
    await changes.button('Redo').appears();
    await shoot('undo-left-alone', changes);

    await app.chat('Back up Downloads').click();
    await changes.button('Finish').appears();
    await shoot('undo-interrupted', changes);
    await app.openSettings('General');
    await app.button(/^Limits/).click();
    await shoot('undo-settings', app.role('region', 'Undo'));
  });

  test('memory and skills', async () => {
    const machine = new Machine();
    const model = await ScriptedModel.serve(machine);
    await model.script({ text: 'We decided to replace the boiler in May, with a heat pump from Nordvarme.' });
    await machine.errand(['ask', 'Should we repair the boiler or replace it?']);
    const { app, shoot } = await studio(machine, theme);
    await app.openSettings('Memory');
    await shoot('memory-empty', app.text('Nothing is remembered yet'));
    await openLibraryFromSettings();
    await shoot('skills-empty', app.text('No skills yet'));
    await app.closeSettings();

    await runCalls(app, model, "Remember that I'm vegetarian", {
      name: 'remember',
      arguments: { text: "I'm vegetarian" },
    });
    await runCalls(app, model, 'What did we decide?', { name: 'search_history', arguments: { query: 'boiler' } });
    await shoot('memory-chat', app.call('Memory'));
    await app.button('Tools').click();
    await app.role('switch', 'Private chat').click();
    await shoot('memory-private');
    await app.driver.press(Key.escape);

    await machine.errand(['memory', 'add', 'My daughter Ida is allergic to hazelnuts, but not to other nuts']);
    await machine.errand(['memory', 'add', 'I live in Oslo']);
    await app.openSettings('Memory');
    await app.button('Edit: I live in Oslo').click();
    await shoot('memory-settings');

    const skills = join(machine.errandHome, 'skills');
    const minutes = writeSkill(skills, 'minutes', 'Writes the minutes of a meeting, with decisions and who does what.');
    writeFileSync(join(minutes, 'count.py'), 'print(1)\n');
    writeSkill(skills, 'tax-return', 'Gathers the papers for a tax return.', 'disable-model-invocation: true');
    writeSkill(join(machine.home, '.agents/skills'), 'minutes', 'Takes notes.');
    await openLibraryFromSettings();
    await app.role('switch', 'Use shared skills').click();
    await app.text('Shared').appears();
    await shoot('skills');

    async function openLibraryFromSettings() {
      await app.closeSettings();
      await openLibrary(app, 'Skills');
    }
  });
});
