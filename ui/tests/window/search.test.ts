import { expect, test } from 'vitest';
import { importLongChat } from '../harness/chats';
import { historyFile, runSql, seedChats } from '../harness/history';
import { Machine } from '../harness/machine';
import { directWindow, readyWindow } from '../harness/scene';
import { FakeWeb } from '../harness/web';
import { Key } from '../harness/webdriver';

test('signs are text and any script is found, in the palette and in the highlights of a chat', async () => {
  const { machine, app } = await readyWindow();
  await seedChats(machine, [
    { title: 'Languages', messages: ['Is C older than C++?', 'Run `cc -v`, not v. 2*3 AND 東京, กินข้าว'] },
    { title: 'Vitamins', messages: ['Is C enough, v and all?'] },
  ]);
  const highlighted = () =>
    app.driver
      .execute(`return [...(CSS.highlights.get('match') ?? [])].map(({ startContainer, startOffset, endOffset }) =>
      startContainer.data.slice(startOffset, endOffset))`);
  await app.chat('Vitamins').appears();
  for (const query of ['C++', '-v', '*', '*3 AND', '京', 'ข้าว']) {
    await app.search(query);
    await expect.poll(() => app.dialog.css('mark').texts()).toEqual(query.split(' '));
    await app.driver.press(Key.enter);
    await app.dialog.disappears();
    await expect.poll(highlighted).toEqual(query.split(' '));
  }
});

test("the palette finds titles, places and tools' results, and an Enter waits for what was typed", async () => {
  const machine = new Machine();
  await FakeWeb.serve(machine);
  await seedChats(machine, [{ title: 'Orchard', messages: ['Apples?'] }]);
  const app = await directWindow(machine);
  await app.ask('Coffee near Kreuzberg, Berlin', 'Places');
  await app.ask('What is 17% of 240?', 'Calculation');
  const marks = () => app.dialog.css('mark').texts();
  await app.search('roststube');
  await expect.poll(marks).toContain('Röststube');
  await app.role('combobox').fill('40.8');
  await expect.poll(marks).toContain('40.8');

  await app.role('combobox').evaluate(
    `elements[0].value = 'orchard';
    elements[0].dispatchEvent(new Event('input', { bubbles: true }));
    elements[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));`,
  );
  await app.role('heading', 'Orchard').appears();
});

test('a search that fails says so, can be tried again, and leads to its next step', async () => {
  const { machine, app } = await readyWindow();
  app.expectError('no such table: messages');
  await seedChats(machine, [{ title: 'Orchard', messages: ['Apples?'] }]);
  await app.chat('Orchard').appears();
  const rename = (from: string, to: string) =>
    runSql(machine, historyFile(machine), `ALTER TABLE ${from} RENAME TO ${to}`);
  const alert = app.dialog.role('alert');

  await rename('messages', 'elsewhere');
  await app.search('apples');
  await alert.appears();
  await app.text('Nothing found').disappears();
  await rename('elsewhere', 'messages');
  await alert.button('Retry').click();
  await app.role('option', /Apples/).appears();
  await alert.disappears();
  await app.driver.press(Key.enter);
  await app.conversation.shows('Apples?');

  await rename('messages', 'elsewhere');
  await app.search('apples');
  await alert.button('Show the folders').click();
  await app.dialog.disappears();
  await app.role('heading', 'General').appears();
});

test('a hit in another version says that the chat has switched, and offers the way back', async () => {
  const { machine, app } = await readyWindow();
  await importLongChat(machine, 100);
  await app.chat('Long').appears();
  const notice = app.text(/another version of this chat/);
  const open = async (query: string, hit: RegExp) => {
    await app.search(query);
    await app.role('option', hit).click();
    await app.conversation.css('[aria-current]').shows(hit);
  };

  await open('cafe', /Answer 3 at/);
  expect(await notice.texts()).toEqual([]);
  await app.driver.press(Key.control, 'n');
  await open('walrus', /A walrus/);
  await notice.appears();
  await open('question 1 ', /Question 1(?!\d)/);
  await app.button('Switch back').click();
  await app.conversation.shows('Answer 100.');
  await notice.disappears();
  expect(await app.composer.evaluate('return elements[0] === document.activeElement')).toBe(true);

  await app.button('Find in chat').click();
  await app.field('Find in this chat').fill('walrus');
  await app.button('Next match').click();
  await notice.appears();
  await app.button('Previous version').click();
  await notice.disappears();
});

test('the titles past the first eight can be reached from the keyboard', async () => {
  const { machine, app } = await readyWindow();
  await seedChats(
    machine,
    Array.from({ length: 12 }, (_, index) => ({ title: `Voyage ${index + 1}`, messages: ['Hi'] })),
  );
  await app.chat('Voyage 12').appears();
  await app.search('voyage');
  const more = app.role('option', 'Show more titles');
  await more.appears();
  for (let row = 0; row < 8; row++) await app.driver.press(Key.down);
  await app.driver.press(Key.enter);
  await more.disappears();
  expect(await app.dialog.role('option').texts()).toHaveLength(12);
  await app.driver.press(Key.enter);
  await app.role('heading', 'Voyage 9').appears();
});
