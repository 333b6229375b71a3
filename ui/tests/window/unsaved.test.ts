import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { App } from '../harness/app';
import { seedChats } from '../harness/history';
import { readyWindow } from '../harness/scene';
import { openLibrary } from '../harness/scripts';
import { richServer } from '../harness/servers';
import { Key } from '../harness/webdriver';

const SECRET = 'ghp_typed0and0never0saved0123456789abcdef';

async function escapeAnd(app: App, answer: 'Keep editing' | 'Discard') {
  const question = app.role('dialog', 'Discard your changes?');
  await app.driver.press(Key.escape);
  await question.button('Keep editing').hasFocus();
  await question.button(answer).click();
  await question.disappears();
}

async function editingWindow() {
  const { machine, app } = await readyWindow();
  await seedChats(machine, [
    { title: 'Apples', messages: ['Red?', 'Crisp', 'Green?', 'Sour'] },
    { title: 'Bananas', messages: ['Yellow?', 'Soft'] },
  ]);
  const edit = (position: number) =>
    app.conversation.css(`[data-message]:nth-child(${position})`).button('Edit and resend').click();
  await app.chat('Apples').click();
  await edit(1);
  await app.field('Edited message').fill('Half a thought');
  return { machine, app, edit };
}

test('an edit of a message outlasts a look elsewhere, and Escape or another edit asks first', async () => {
  const { app, edit } = await editingWindow();
  const edited = app.field('Edited message');
  await app.chat('Bananas').click();
  await app.conversation.shows('Soft');
  await edited.disappears();
  await app.openSettings('General');
  await app.closeSettings();
  await app.chat('Apples').click();
  await edited.shows('Half a thought');

  await edit(3);
  await app.dialog.button('Keep editing').click();
  await edited.click();
  await escapeAnd(app, 'Keep editing');
  await edited.shows('Half a thought');
  await edited.hasFocus();
  await escapeAnd(app, 'Discard');
  await app.conversation.shows('Red?');
  await app.quit();
});

test('a dialog asks before Escape throws away what was typed, and only then', async () => {
  const { app } = await readyWindow();
  await app.openSettings('General');
  await app.button('Add instructions').click();
  await app.field('Instructions').fill('x');
  await app.driver.press(Key.backspace);
  await app.driver.press(Key.escape);
  await app.dialog.disappears();

  await app.button('Add instructions').click();
  await app.field('Instructions').fill('Be brief.');
  await escapeAnd(app, 'Keep editing');
  await app.field('Instructions').shows('Be brief.');
  await app.field('Instructions').hasFocus();
  await escapeAnd(app, 'Discard');
  await app.dialog.disappears();

  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.button('Paste').click();
  await app.field('URL, JSON or command').fill('some-server');
  await app.button('Fill in a form').click();
  await app.button('Discard').click();
  await app.field('Name').fill('mine');
  await escapeAnd(app, 'Keep editing');
  await app.field('Name').shows('mine');
  await app.button('Cancel').click();
  await app.quit();
});

test("settings, a tool's arguments and the answer to a server outlast a look elsewhere", async () => {
  const { model, app } = await readyWindow({ rich: richServer() });
  const form = app.role('region', 'Question from rich');
  const tryCalculator = async () => {
    await app.openSettings('Servers');
    await app.button('Built-in tools').click();
    await app.button('Try it: Calculator').click();
  };
  await model.script({ calls: [{ name: 'rich__book', arguments: {} }] }, { text: 'Booked.' });
  await app.send('Book');
  await app.approval.button('Allow once').click();
  await form.field('Name').fill('Ada');

  await app.openSettings('Services');
  await app.field('Home location').fill('Lisb');
  await tryCalculator();
  await app.field('Expression').fill('6*7');
  await app.driver.press(Key.escape);
  await app.openSettings('General');
  await app.button(/^Limits/).click();
  await app.field('Tool rounds').fill('7');
  await app.driver.press(Key.control, 'n');

  await app.openSettings('General');
  await app.button(/^Limits/).click();
  await app.field('Tool rounds').shows(/^7$/);
  await app.openSettings('Services');
  await app.field('Home location').shows('Lisb');
  await app.field('Home location').fill('38.7,-9.1\n');
  await app.button('Saved').appears();
  await tryCalculator();
  await app.field('Expression').shows('6*7');
  await app.dialog.button('Run').click();
  await app.dialog.shows('42');
  await app.button('Close').click();
  await app.closeSettings();
  await app.chat('Book').click();
  await form.field('Name').shows('Ada');
  await form.button('Send').click();
  await app.answered('Booked.');
  // All of it has been used, so nothing is asked.
  await app.quit();
});

test('quitting names all that is unsaved and asks first, and none of it reaches the disk', async () => {
  const { machine, app } = await editingWindow();
  const question = app.role('dialog', 'Quit without saving?');
  await openLibrary(app, 'Templates');
  await app.role('group', 'Text analysis').button('Use').click();
  await app.field('Name').fill('mine');
  await app.closeSettings();
  await app.openSettings('Keys');
  await app.role('group', 'Tavily').button('Add key').click();
  await app.field('New key').fill(SECRET);
  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.button('Fill in a form').click();
  await app.field('Environment').fill(`TOKEN=${SECRET}`);

  await app.askToClose();
  for (const name of ['Half a thought', 'The script mine', 'TAVILY_API_KEY', 'Add a server'])
    await question.shows(name);
  // Longer than a page that is stuck gets before the window closes.
  await setTimeout(6000);
  await question.button('Keep editing').click();
  await app.field('Environment').shows(SECRET);

  await app.askToClose();
  await question.appears();
  // The page ends with the press, and could not answer the driver.
  await question.button('Keep editing').hasFocus();
  await app.quit(() => app.pressNatively('Tab', 'Return'));
  expect(machine.filesContaining(SECRET)).toEqual([]);
});
