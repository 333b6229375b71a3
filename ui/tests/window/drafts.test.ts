import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { homeFile, pick } from '../harness/attachments';
import { runSql } from '../harness/history';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

test("drafts outlive a restart until they are sent, and an IME's Enter doesn't send", async () => {
  const { machine, model, app } = await readyWindow();
  await model.script({ text: 'Hello' }, { text: 'Noted' });
  await app.composer.fill('First');
  await app.composer.evaluate(
    `elements[0].dispatchEvent(new CompositionEvent('compositionend', { bubbles: true }));
    elements[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', keyCode: 229, bubbles: true }));`,
  );
  await app.driver.press('!');
  await app.driver.press(Key.enter);
  await app.answered('Hello');
  expect(await model.heard('user')).toEqual(['First!']);

  await pick(app, homeFile(machine, 'guests.csv', 'Anna'));
  await app.composer.fill('half a thought');
  await app.driver.press(Key.control, 'n');
  await app.conversation.disappears();
  expect(await app.composer.texts()).toEqual(['']);
  await app.composer.fill('another idea');
  for (const draft of ['half a thought', 'another idea']) {
    await expect.poll(() => machine.filesContaining(draft)).not.toEqual([]);
  }
  await app.quit();

  const second = await App.open(machine);
  await second.composer.shows(/^another idea$/);
  await second.driver.press(Key.enter);
  await second.answered('Noted');
  await second.chat('another idea').appears();
  await second.chat('First').click();
  await second.composer.shows(/^half a thought$/);
  await second.text('guests.csv').appears();
  await second.quit();

  const third = await App.open(machine);
  await third.chat('another idea').click();
  await third.answered('Noted');
  expect(await third.composer.texts()).toEqual(['']);
  await third.driver.press(Key.control, 'n');
  await third.conversation.disappears();
  expect(await third.composer.texts()).toEqual(['']);
});

test('the last keys of a large draft are saved when the window is closed right after them', async () => {
  const { machine, app } = await readyWindow();
  const logs = ['a', 'b', 'c', 'd'].map((name) => homeFile(machine, `${name}.log`, 'a line\n'.repeat(500_000)));
  await pick(app, ...logs);
  await expect.poll(() => app.button(/^Open .*MB/).texts()).toHaveLength(logs.length);
  await app.composer.fill('Compare these');
  await app.quit();

  const second = await App.open(machine);
  await second.composer.shows(/^Compare these$/);
});

test('a page that is stuck does not keep the window from closing', async () => {
  const { app } = await readyWindow();
  await app.quit(async () => {
    // A timer could stop the page before the driver has its answer.
    await app.driver.execute('addEventListener("keydown", () => { for (;;); })');
    await app.pressNatively('a');
    await app.askToClose();
  });
});

test('a message typed during a reply waits its turn, and after Stop waits for the user', async () => {
  const { model, app } = await readyWindow();
  const queue = app.role('list', 'Queued messages');
  async function enqueue(text: string) {
    await app.composer.fill(`${text}\n`);
    await queue.shows(text);
    await expect.poll(() => app.composer.texts()).toEqual(['']);
  }
  await model.script({ text: 'One', after_release: ' done' }, { text: 'Two' });
  await app.send('Start');
  await app.replies.shows('One');
  await enqueue('Never mind');
  await queue.button('Remove queued message').click();
  await queue.disappears();
  await enqueue('Nxet');
  await queue.button('Edit queued message').click();
  await app.composer.shows('Nxet');
  await enqueue('Next');
  await model.release();
  await app.answered('Two');
  await queue.disappears();

  await model.script({ text: 'Three', after_release: ' never sent' }, { text: 'Four' });
  await app.send('Again');
  await app.conversation.shows('Three');
  await enqueue('Last');
  await app.button('Stop').click();
  await queue.button('Send now').click();
  await app.answered('Four');
  await queue.disappears();
  expect(await model.heard('user')).toEqual(['Start', 'Next', 'Again', 'Last']);
});

test('a message that Stop held is not sent by the end of a later reply, in its branch or another', async () => {
  const { model, app } = await readyWindow();
  const queue = app.role('list', 'Queued messages');
  await model.script({ text: 'One', after_release: ' never sent' });
  await app.send('Start');
  await app.replies.shows('One');
  await app.composer.fill('Not now\n');
  await queue.shows(/Not now\s+Queued/);
  await app.button('Stop').click();
  await queue.shows(/Not now\s+Held/);

  await model.script({ text: 'Two', after_release: ' done' }, { text: 'Three' }, { text: 'Four' });
  await app.button('Regenerate').click();
  await app.replies.shows('Two');
  await app.composer.fill('Next\n');
  await queue.shows(/Not now\s+Held\s+Next\s+Queued/);
  await model.release();
  await app.answered('Three');
  expect(await model.heard('user')).toEqual(['Start', 'Next']);
  await queue.button('Send now').click();
  await app.answered('Four');
  expect(await model.heard('user')).toEqual(['Start', 'Next', 'Not now']);
});

test('a draft stays in the window while the history refuses every write, and can be sent afterwards', async () => {
  const { machine, model, app } = await readyWindow();
  app.expectError('disk is full');
  const sql = (script: string) => runSql(machine, join(machine.errandHome, 'history.db'), script);
  const tables = ['drafts', 'messages'];
  await model.script({ text: 'Hello' }, { text: 'Stored' });
  await app.send('First');
  await app.answered('Hello');
  const refusal = "BEGIN SELECT RAISE(ABORT, 'disk is full'); END;";
  await sql(tables.map((table) => `CREATE TRIGGER full_${table} BEFORE INSERT ON ${table} ${refusal}`).join(''));

  await app.send('Precious words');
  await app.text(/^This draft is not saved/).appears();
  await app.role('alert').appears();
  await app.composer.shows(/^Precious words$/);

  await sql(tables.map((table) => `DROP TRIGGER full_${table};`).join(''));
  await app.button('Save again').click();
  await app.button('Save again').disappears();
  await app.role('alert').button('Retry').click();
  await app.answered('Stored');
  await app.composer.shows(/^$/);
});
