import { test } from 'vitest';
import { seedChats } from '../harness/history';
import { readyWindow } from '../harness/scene';
import { awkwardServer } from '../harness/servers';
import { Key } from '../harness/webdriver';

const FRUIT = ['Apples', 'Bananas', 'Cherries'].map((title) => ({ title, messages: [`${title}?`, `${title}!`] }));

test('an open chat is left for a new one, or deleted and brought back', async () => {
  const { machine, app } = await readyWindow();
  await seedChats(machine, FRUIT);
  await app.chat('Apples').click();
  await app.conversation.shows('Apples!');
  await app.driver.press(Key.control, 'n');
  await app.conversation.disappears();
  await app.errors.check();

  await app.chat('Apples').click();
  await app.conversation.shows('Apples!');
  await app.choose('Delete', 'Apples');
  await app.conversation.disappears();
  await app.composer.hasFocus();
  await app.button('Undo').click();
  await app.chat('Apples').appears();
  await app.composer.hasFocus();
});

test('the focus goes to what takes the place of something deleted', async () => {
  const { machine, app } = await readyWindow({ awkward: awkwardServer() });
  await seedChats(machine, FRUIT);
  await app.choose('Delete', 'Bananas');
  await app.chat('Cherries').hasFocus();
  await app.choose('Delete', 'Cherries');
  await app.chat('Apples').hasFocus();

  await app.sidebar.button('Trash').click();
  await app.choose('Delete for good', 'Bananas');
  await app.dialog.button('Delete for good').click();
  await app.chat('Cherries').hasFocus();
  await app.button('Empty trash').click();
  await app.dialog.button('Empty trash').click();
  await app.composer.hasFocus();

  await app.openSettings('Servers');
  await app.choose('Remove', 'awkward');
  await app.dialog.button('Remove').click();
  await app.role('heading', 'Servers').hasFocus();
});

test('an archived chat says so when it is open', async () => {
  const { machine, app } = await readyWindow();
  const mark = app.role('complementary', 'Archived chat');
  await seedChats(machine, FRUIT);
  await app.chat('Apples').click();
  await app.choose('Archive', 'Apples');
  await app.chat('Apples').disappears();
  await mark.shows('This chat is archived.');
  await mark.button('Unarchive').click();
  await mark.disappears();
  await app.chat('Apples').appears();
});
