import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seedChats } from '../harness/history';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

test('chats are pinned, filed, archived, exported, trashed and deleted for good', async () => {
  const { machine, model, app } = await readyWindow();
  await seedChats(machine, [
    { title: 'Apples', messages: ['Red?', 'Crisp'] },
    { title: 'Bananas', messages: ['Yellow?', 'quixotically'], daysAgo: 3 },
    { title: 'Cherries', messages: ['Dark?', 'zeppelins'], daysAgo: 20 },
  ]);
  const headings = () => app.sidebar.css('h3').texts();
  await expect.poll(headings).toEqual(['Today', 'Previous 7 days', 'Previous 30 days']);
  await app.chat('Cherries').evaluate(`elements[0].dispatchEvent(new MouseEvent('contextmenu', { bubbles: true }))`);
  await app.role('menuitem', 'Pin').click();
  await expect.poll(headings).toEqual(['Pinned', 'Today', 'Previous 7 days']);

  await app.button('New folder').click();
  await app.field('Instructions').fill('Answer as a grocer.');
  await app.field('Name').fill('Fruit\n');
  await app.choose('Move to folder', 'Apples');
  await app.dialog.button('Move').click();
  await app.chat('Fruit').shows('1');
  await app.choose('New chat here', 'folder Fruit');
  await model.script({ text: 'Fresh today' });
  await app.send('Plums');
  await app.answered('Fresh today');
  expect((await model.heard('system')).join()).toContain('Answer as a grocer.');
  await app.choose('Name and instructions', 'folder Fruit');
  await app.field('Name').fill('Shop\n');
  await app.chat('Shop').shows('2');
  await app.chat('Shop').click();
  await app.chat('Apples').disappears();
  await app.choose('Delete folder', 'folder Shop');
  await app.dialog.button('Delete folder').click();

  for (const [format, sign] of [
    ['JSON', '"errand-history"'],
    ['Markdown', '# Apples'],
    ['Web page', '<h1>Apples'],
  ] as const) {
    const path = join(machine.home, format.replace(' ', ''));
    await app.choose('Export', 'Apples');
    await app.role('radio', new RegExp(`^${format}`)).click();
    await app.dialog.button('Export').click();
    await app.answerNatively('agree', path);
    await app.text(path).appears();
    expect(readFileSync(path, 'utf8')).toContain(sign);
    expect(readFileSync(path, 'utf8')).not.toContain('Bananas');
  }

  await app.choose('Archive', 'Apples');
  await app.chat('Apples').disappears();
  await app.sidebar.button('Archive').click();
  await app.choose('Unarchive', 'Apples');
  await app.text('Nothing is archived').appears();
  await app.button('All chats').click();

  await app.choose('Delete', 'Cherries');
  await app.chat('Cherries').disappears();
  await app.button('Undo').click();
  await expect.poll(headings).toContain('Pinned');
  for (const title of ['Apples', 'Bananas', 'Cherries']) {
    await app.choose('Delete', title);
    await app.chat(title).disappears();
  }
  await app.button('Trash').click();
  await app.chat('Apples').click();
  await app.button('Restore').click();
  await app.chat('Apples').disappears();
  await app.chat('Bananas').click();
  await app.choose('Delete for good', 'Bananas');
  await app.dialog.button('Delete for good').click();
  await app.role('heading', 'What needs doing?').appears();
  expect(await app.button('Undo').texts()).toEqual([]);
  await app.button('Empty trash').click();
  await app.dialog.shows('Backups made earlier still hold them');
  await app.dialog.button('Empty trash').click();
  await app.text('The trash is empty').appears();
  await app.dialog.disappears();
  const traces = ['quixotically', 'zeppelins'].flatMap((word) => machine.filesContaining(word));
  expect(traces.filter((path) => !path.includes('/backups/'))).toEqual([]);
  await app.button('All chats').click();
  await app.chat('Apples').appears();
});

test('a long history is drawn a screenful at a time, and the palette finds anything in it', async () => {
  const { machine, app } = await readyWindow();
  const filler = Array.from({ length: 200 }, (_, index) => `Filler ${index}`);
  await seedChats(machine, [
    { title: 'Long trip', messages: ['Café <img src=x onerror=alert(1)> in 東京都', ...filler] },
    ...Array.from({ length: 180 }, (_, index) => ({ title: `Note ${index}.`, messages: [`common ${index}.`] })),
  ]);
  await app.chat('Long trip').appears();
  const scrollToEnd = 'elements[0].scrollTop = elements[0].scrollHeight; return elements[0].innerText';
  await expect.poll(() => app.sidebar.css('.scroller').evaluate(scrollToEnd)).toContain('Note 179.');
  expect((await app.sidebar.css('.item').texts()).length).toBeLessThan(50);

  const [box, results] = [app.dialog.role('combobox'), app.dialog.css('[role=listbox]')];
  await app.search('common');
  await results.shows(/common 0\.[^]*common 1\./);
  expect(await results.texts()).not.toContainEqual(expect.stringContaining('common 60.'));
  await expect.poll(() => results.evaluate(scrollToEnd)).toContain('common 60.');
  await box.fill('"nowhere" AND -*');
  await app.text('Nothing found').appears();
  await box.fill('東京');
  await results.css('mark').shows(/^東京$/);
  await box.fill('CAFE');
  await results.css('mark').shows(/^Café$/);
  await results.shows('<img src=x');
  await app.driver.press(Key.enter);
  const top = `return Math.abs(elements[0]?.getBoundingClientRect().top - innerHeight / 2) < innerHeight / 2`;
  await expect
    .poll(() =>
      app
        .css('main')
        .text(/onerror/)
        .evaluate(top),
    )
    .toBe(true);

  await app.search('settings');
  await app.driver.press(Key.down);
  await app.driver.press(Key.down);
  await app.driver.press(Key.enter);
  await app.role('heading', 'Keys').appears();
  await app.command('New chat');
  await expect.poll(() => app.composer.evaluate('return elements[0] === document.activeElement')).toBe(true);
});

test('a menu opens and closes from its button, by pointer and by keyboard, and gives the focus back', async () => {
  const { app } = await readyWindow();
  const focused = () =>
    app.driver.execute('const { ariaLabel, innerText } = document.activeElement; return ariaLabel ?? innerText');
  const [button, menu] = [app.button('Attach'), app.role('menu', 'Attach')];
  await button.click();
  await menu.appears();
  await app.driver.press(Key.escape);
  await menu.disappears();
  await expect.poll(focused).toBe('Attach');

  await app.driver.press(Key.enter);
  await expect.poll(focused).toContain('Files or images');
  await app.driver.press(Key.down);
  await expect.poll(focused).toContain('resource');
  await app.driver.press(Key.tab);
  await menu.disappears();
  await expect.poll(focused).toMatch(/^Model: /);

  await app.driver.press(Key.enter);
  await expect.poll(() => app.driver.execute('return document.activeElement.placeholder')).toContain('Search models');
  await app.driver.press(Key.escape);
  await expect.poll(focused).toMatch(/^Model: /);

  const tools = app.button('Tools');
  await tools.click();
  await app.role('dialog', 'Tools').appears();
  await tools.click();
  await app.role('dialog', 'Tools').disappears();
});
