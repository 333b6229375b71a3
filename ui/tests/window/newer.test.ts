import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readyWindow } from '../harness/scene';
import { newerHistory } from '../harness/newer';
import { writeSettings } from '../harness/settings';

test('what a newer Errand wrote is shown as unknown, and stops nothing', async () => {
  const { machine, model, app } = await readyWindow();
  writeSettings(machine, 'theme = "sepia"\ntray = true');
  await app.css('main').shows(/know the setting tray.*the value of theme/);

  writeFileSync(join(machine.home, 'newer.json'), JSON.stringify(newerHistory));
  await machine.errand(['history', 'import', join(machine.home, 'newer.json')]);
  await app.chat('From a newer Errand').click();
  await app.conversation.text(/^Unknown card/).appears();
  await app.conversation.text(/^Unknown part/).click();
  await app.conversation.shows('a cat');
  await model.script({ text: 'Still here.' });
  await app.send('Go on');
  await app.answered('Still here.');
});

test('a second subscription gets the events too, and the first goes on, also after a reload', async () => {
  const { model, app } = await readyWindow();
  const page = app.css('body');
  await model.script({ text: 'One.' }, { text: 'Two.' });
  await page.evaluate(`
    const { invoke, transformCallback } = window.__TAURI_INTERNALS__;
    window.batches = 0;
    return invoke('subscribe', { channel: '__CHANNEL__:' + transformCallback(() => window.batches++) });`);
  await app.send('First');
  await app.answered('One.');
  expect(await page.evaluate('return window.batches')).toBeGreaterThan(0);

  await app.reload();
  await app.chat('First').click();
  await app.send('Second');
  await app.answered('Two.');
});
