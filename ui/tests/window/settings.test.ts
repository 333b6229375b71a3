import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Keychain } from '../harness/keychain';
import { Machine } from '../harness/machine';
import { directWindow } from '../harness/scene';
import { openLibrary } from '../harness/scripts';

const pageColour = (app: App) => app.driver.execute<string>('return getComputedStyle(document.body).backgroundColor');
const [LIGHT, DARK] = ['rgb(255, 255, 255)', 'rgb(26, 29, 29)'];

test('the theme follows the system until one is chosen, and the choice lasts', async () => {
  const machine = new Machine();
  const darkSystem = { GTK_THEME: 'Adwaita:dark' };
  let app = await directWindow(machine, darkSystem);
  await expect.poll(() => pageColour(app)).toBe(DARK);
  await app.openSettings('General');
  await app.role('radio', 'Light').click();
  await expect.poll(() => pageColour(app)).toBe(LIGHT);
  await app.quit();

  app = await App.open(machine, darkSystem);
  await expect.poll(() => pageColour(app)).toBe(LIGHT);
  await app.openSettings('General');
  await app.role('radio', 'System').click();
  await expect.poll(() => pageColour(app)).toBe(DARK);
});

test('Settings shows what its file says, once that is changed by hand', async () => {
  const machine = new Machine();
  const app = await directWindow(machine);
  await app.openSettings('General');
  writeFileSync(join(machine.errandHome, 'settings.toml'), 'theme = "dark"\ngranted_folders = ["~/Notes"]');
  await app.text('~/Notes').appears();
  await expect.poll(() => pageColour(app)).toBe(DARK);
});

test("a server's form warns of a token, and takes the user's word on what is secret", async () => {
  const machine = new Machine();
  await Keychain.start(machine);
  const app = await directWindow(machine);
  app.expectError('no-such-program was not found');
  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.button('Fill in a form').click();
  await app.field('Name').fill('jira');
  await app.field('Command or URL').fill('no-such-program');
  await app.field('Arguments').fill('-k\nhunter2hunter2');
  await app.field('Environment').fill('JIRA_PROJECT_KEY=PLATFORM');
  await app.dialog.shows('would stay in mcp.json');
  await app.role('checkbox', '-k is secret').click();
  await app.role('checkbox', 'JIRA_PROJECT_KEY is secret').click();
  await app.dialog.text(/would stay in mcp\.json/).disappears();
  await app.button('Save').click();
  await app.answerNatively('agree');
  await app.role('region', 'jira').shows('no-such-program -k ••••••••');
  await app.role('alert').appears();
  const file = readFileSync(join(machine.errandHome, 'mcp.json'), 'utf8');
  expect([file.includes('PLATFORM'), file.includes('hunter2')]).toEqual([true, false]);
});

test("a flow's permissions show what was allowed, and accepting them again keeps it", async () => {
  const machine = new Machine();
  const step = { id: 'write', type: 'tool', tool: 'create_file', args: { path: 'a.txt', content: 'x' } };
  const flow = join(machine.home, 'note.json');
  writeFileSync(flow, JSON.stringify({ name: 'note', description: 'Writes a note.', steps: [step] }));
  await machine.errand(['scripts', 'add', flow, '--accept-scripts', '--unasked']);
  const app = await directWindow(machine);
  await openLibrary(app);
  await app.button(/^note/).click();
  await app.button('Permissions…').click();
  await app.role('region', 'Review').shows('This holds until the script changes.');
  await app.button('Accept').click();
  await app.role('group', 'Uses, without asking').appears();
});
