import { test } from 'vitest';
import { damageHistory, historyFile, runSql, seedChats, streamlitHistory } from '../harness/history';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { Key } from '../harness/webdriver';
import { studio } from './studio';

test.each(['light', 'dark'] as const)('the sidebar, search and history, %s', async (theme) => {
  const machine = new Machine();
  await ScriptedModel.serve(machine);
  await seedChats(
    machine,
    ['Packing list', 'Ferry times', 'A week of walks along the coast', 'Bread recipe', 'Tax dates'].map(
      (title, index) => ({
        title,
        daysAgo: index * index,
        messages: [
          'What should I set aside for the trip?',
          'Set off early: the first ferry leaves at nine, and the café by the quay opens at eight.',
        ],
      }),
    ),
  );
  machine.env.DATABASE_URL = `sqlite:///${await streamlitHistory(machine)}`;
  const { app, shoot } = await studio(machine, theme);
  app.expectError('no such table: messages');
  async function shootDialog(name: string) {
    await app.dialog.appears();
    await shoot(name);
    await app.driver.press(Key.escape);
  }

  await app.choose('Pin', 'Tax dates');
  await app.button('New folder').click();
  await shootDialog('history-folder');
  await app.choose('Move to folder', 'Ferry times');
  await app.field('Name').fill('Holiday');
  await shoot('history-move');
  await app.dialog.button('Move').click();
  await app.choose('Delete', 'Bread recipe');
  await shoot('history-sidebar');
  await app.button('Trash').click();
  await app.chat('Bread recipe').click();
  await shoot('history-trash');
  await app.button('Empty trash').click();
  await shootDialog('history-empty-trash');
  await app.search('set');
  await shoot('history-palette-commands');
  await app.role('combobox').fill('ferry');
  await shoot('history-palette');
  await app.role('combobox').fill('zebra');
  await app.text('Nothing found').appears();
  await shootDialog('history-palette-empty');
  await runSql(machine, historyFile(machine), 'ALTER TABLE messages RENAME TO elsewhere');
  await app.search('ferry');
  await app.dialog.role('alert').appears();
  await shootDialog('history-palette-failed');
  await runSql(machine, historyFile(machine), 'ALTER TABLE elsewhere RENAME TO messages');
  await app.button('New chat').click();
  await app.command('Keyboard shortcuts');
  await shootDialog('history-shortcuts');
  await app.command('Export chats…');
  await shootDialog('history-export');

  await app.button('New chat').click();
  await app.button('Take the tour').click();
  await app.role('heading', /made-up/).appears();
  await shoot('history-tour');
  await app.button('New chat').click();
  await app.button('Import').click();
  await app.button('Back up now').click();
  await shoot('history-settings');
  await app.quit();

  await runSql(machine, historyFile(machine), 'PRAGMA user_version = 999');
  const newer = await studio(machine, theme);
  newer.app.expectError('written by a newer version');
  await newer.shoot('history-newer');
  await newer.app.quit();

  damageHistory(machine);
  const damaged = await studio(machine, theme);
  await damaged.shoot('history-recovery', damaged.app.button('Restore…'));
});
