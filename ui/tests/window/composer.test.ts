import { readFileSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { copyImage, homeFile, pick, PICTURE } from '../harness/attachments';
import { program } from '../harness/machine';
import type { ScriptedModel } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

const richServer = (...flags: string[]) => ({ command: program('examples/errand-testkit'), args: ['rich', ...flags] });

async function lastHeard(model: ScriptedModel): Promise<string> {
  return JSON.stringify((await model.heard('user')).at(-1));
}

async function offeredTools(model: ScriptedModel): Promise<string[]> {
  const request = (await model.lastRequest()) as { tools?: { function: { name: string } }[] } | undefined;
  return request?.tools?.map((tool) => tool.function.name) ?? [];
}

test('files are picked, pasted or refused, reach the model, and stay with the chat', async () => {
  const { machine, model, app } = await readyWindow();
  app.expectError('huge.txt is too large', 'program.bin is of a kind');
  const chips = app.role('list', 'To be attached');
  const huge = homeFile(machine, 'huge.txt', '');
  truncateSync(huge, 25 * 2 ** 20 + 1);
  await pick(
    app,
    homeFile(machine, 'notes.txt', `Buy leeks.\n${'And salt.\n'.repeat(3000)}`),
    homeFile(machine, 'spare.txt', 'Not wanted.'),
    homeFile(machine, 'program.bin', Buffer.from([0, 1, 2, 0, 255, 0, 0, 7])),
    huge,
    PICTURE,
  );
  await app.text('huge.txt is too large: the limit for a file is 25 MiB.').appears();
  await app.text(/^program.bin is of a kind/).appears();
  await chips.shows(/notes.txt\s+30 kB/);
  await chips.button('Remove spare.txt').click();

  await model.script({ text: 'Got them.' }, { text: 'A black box.' });
  await app.button('Send').click();
  await app.answered('Got them.');
  expect(await lastHeard(model)).toContain('Buy leeks.');
  expect(await lastHeard(model)).not.toContain('Not wanted.');
  expect(await lastHeard(model)).toContain(`data:image/png;base64,${readFileSync(PICTURE, 'base64')}`);
  await chips.disappears();
  await app.role('alert').disappears();

  await copyImage(app);
  await app.driver.press(Key.control, 'v');
  await chips.css('img').appears();
  await app.send('What is this?');
  await app.answered('A black box.');
  expect(await lastHeard(model)).toMatch(/What is this\?.*data:image\/png;base64,/);

  await app.button('New chat').click();
  await app.chat('notes.txt').click();
  const widths = () => app.conversation.css('img').evaluate('return elements.map((image) => image.naturalWidth)');
  await expect.poll(widths).toEqual([128, 40]);
  await app.button('Open 128x128.png').click();
  await app.dialog.role('img', '128x128.png').appears();
  await app.driver.press(Key.escape);
  await app.button(/^Open notes.txt/).click();
  await app.dialog.shows('Buy leeks.');
  await app.dialog.button(/^Show all/).appears();
  await app.dialog.button('Close').click();

  await app.button('Attach').click();
  await app.role('menuitem', /resource/).click();
  await app.dialog.shows('No resources yet');
});

test("a server's resources are attached and its prompts filled in, and an address is left alone", async () => {
  const { model, app } = await readyWindow({ rich: richServer() });
  const chips = app.role('list', 'To be attached');
  const resources = app.role('listbox', 'Resources');
  await model.script({ text: 'Soup it is.' }, { text: 'Written.' }, { text: 'Planned.' });

  await app.composer.fill('Lunch? @');
  await resources.role('group', 'rich').shows(/Today's menu.*Notes of a day/s);
  await app.composer.fill('Lunch? @men');
  await resources.role('option').shows("Today's menu");
  await app.driver.press(Key.enter);
  await chips.shows('notes://menu');
  expect(await app.composer.texts()).toEqual(['Lunch? ']);

  await app.button('Attach').click();
  await app.role('menuitem', /resource/).click();
  await app.field('Search resources').fill('notes day\n');
  await app.field('date (required)').fill('1 May\n');
  await chips.shows('notes://day/1%20May');
  await app.driver.press(Key.enter);
  await app.answered('Soup it is.');
  expect(await lastHeard(model)).toMatch(
    /Leek soup, from \W*notes:\/\/menu.*Leek soup, from \W*notes:\/\/day\/1%20May/,
  );

  await app.send('Write to @anna at chef@menu');
  await app.answered('Written.');
  expect(await lastHeard(model)).toContain('Write to @anna at chef@menu');

  await app.composer.fill('/pla');
  await app.role('option', /^\/rich:plan/).click();
  await app.field('dish (required)').fill('stew\n');
  await app.composer.shows('Plan stew for one.');
  await chips.shows('notes://pantry');
  await app.driver.press(Key.enter);
  await app.answered('Planned.');
  expect(await lastHeard(model)).toContain('Plan stew for one.');
  expect(await lastHeard(model)).toContain('Leeks, salt');

  await app.button('New chat').click();
  await app.chat('Lunch').click();
  await app.conversation.shows(/notes:\/\/menu.*notes:\/\/day.*notes:\/\/pantry/s);
});

test('tools, servers and instructions are set for one chat, before and after its first message', async () => {
  const { machine, model, app } = await readyWindow({ rich: richServer(), big: richServer('--many') });
  const search = app.field("Search this chat's tools");
  await model.script({ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' });

  await app.button('Tools').click();
  // The panel grows upwards with its lists, and a click that missed it would close it.
  for (const source of ['Built in', 'rich', 'big']) await app.dialog.role('group', source).shows(/[1-9]\d* tools/);
  await search.fill('tide tables');
  await app.dialog.role('switch', /217/).appears();
  await app.role('switch', 'Use big in this chat').click();
  await search.fill('rich bake');
  await app.dialog.role('switch', /^bake/i).click();
  await app.button('Instructions for this chat…').click();
  await app.field('Instructions').fill('Answer in verse.');
  await app.button('Save').click();
  await app.dialog.disappears();
  await expect.poll(() => app.driver.execute('return document.activeElement.ariaLabel')).toBe('Message');
  await app.send('First');
  await app.answered('One.');
  expect(await model.heard('system')).toEqual([expect.stringContaining('Answer in verse.')]);
  const first = await offeredTools(model);
  expect(first).toEqual(expect.arrayContaining(['rich__book', 'create_file']));
  expect(first.filter((name) => /^big__|bake/.test(name))).toEqual([]);

  await app.button('Tools · 2 off').click();
  await search.fill('create_file');
  await app.dialog.role('switch', /^Create/).click();
  await app.button('Tools · 3 off').appears();
  await app.driver.press(Key.escape);
  await app.send('Second');
  await app.answered('Two.');
  expect(await offeredTools(model)).toEqual(first.filter((name) => name !== 'create_file'));

  await app.button('New chat').click();
  await app.button('Tools').appears();
  await app.button('Instructions').disappears();
  await app.send('Elsewhere');
  await app.answered('Three.');
  expect(await offeredTools(model)).toContain('create_file');
  expect(await model.heard('system')).toEqual([expect.not.stringContaining('verse')]);

  await app.quit();
  const again = await App.open(machine);
  await again.chat('First').click();
  await again.button('Tools · 3 off').appears();
  await again.button('Instructions').click();
  await again.field('Instructions').shows('Answer in verse.');
});
