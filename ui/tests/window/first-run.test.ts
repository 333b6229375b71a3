import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Keychain } from '../harness/keychain';
import { Machine } from '../harness/machine';
import { createFile, KEY, ScriptedModel } from '../harness/model';
import { FILESYSTEM_SERVER } from '../harness/servers';

test('from a key and a server to a tool-made file, and the whole chat again with the model gone', async () => {
  const machine = new Machine();
  const keychain = await Keychain.start(machine);
  const model = await ScriptedModel.start(machine);
  const note = join(machine.workspace, 'note.md');
  const app = await App.open(machine);
  app.expectError('refused the key (HTTP 403)');

  await app.button('Use another provider').click();
  await app.field('Base URL').fill(model.url);
  await app.button('Save URL').click();
  await app.answerNatively('agree');
  await app.field('API key').fill('nvapi-wrong-0123456789');
  await app.button('Save key').click();
  await app.role('alert').shows('key');
  await app.field('API key').fill(KEY);
  await app.button('Save key').click();
  await app.text('The connection works.').appears();

  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.button('Fill in a form').click();
  await app.field('Name').fill('files');
  await app.field('Command or URL').fill('node');
  await app.field('Arguments').fill(`${FILESYSTEM_SERVER}\n${machine.workspace}`);
  await app.button('Save').click();
  await app.answerNatively('agree');
  await app.role('region', 'files').shows('Ready');
  await app.closeSettings();

  await model.script(
    { reasoning: 'First the file.', calls: [createFile('note', 'Buy oat milk\n')] },
    { calls: [{ name: 'files__read_text_file', arguments: { path: note } }] },
    { text: 'The note is **saved**.' },
  );
  await app.send('Write a note and read it back');
  await app.approval.role('group', 'Changes').shows('Buy oat milk');
  await app.approval.button('Allow once').click();
  await app.approval.role('group', 'Arguments').shows(note);
  await app.approval.button('Allow once').click();
  await app.answered('The note is saved.');
  expect(readFileSync(note, 'utf8')).toBe('Buy oat milk\n');
  expect((await model.heard('tool')).at(-1)).toContain('Buy oat milk');
  const transcript = await app.conversation.texts();
  expect(await app.driver.command('source')).not.toContain(KEY);

  await app.quit();
  await model.stop();
  const reopened = await App.open(machine);
  await reopened.chat('Write a note').shows('2 messages');
  await reopened.chat('Write a note').click();
  await expect.poll(() => reopened.conversation.texts()).toEqual(transcript);
  await reopened.call('Read Text File').role('button').click();
  await reopened.role('group', 'Result').shows('Buy oat milk');
  await reopened.quit();

  expect(await keychain.read('NVIDIA_API_KEY')).toBe(KEY);
  expect(machine.filesContaining('Buy oat milk')).toContain(note);
  expect(machine.filesContaining(KEY)).toEqual([]);
});

test('with no network, key or keychain the window says what to do, and can hold a key until quit', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.start(machine);
  const app = await App.open(machine);
  app.expectError('needs a key (HTTP 401)');

  await app.role('status').shows(/no keychain.*environment variable.*until you quit/s);
  await app.button('Continue without a key').click();
  await app.button('Set up a model').appears();
  await app.send('Hello');
  await app.answered('key in Settings');

  await app.button('No model yet').click();
  await app.field('Base URL').fill(model.url);
  await app.button('Save URL').click();
  await app.answerNatively('agree');
  await app.button('Check connection').becomesEnabled();
  await app.closeSettings();
  await app.send('Hello again');
  await app.role('alert').button('Add a key').click();
  await app.field('API key').fill(KEY);
  await app.button('Hold until quit').click();
  await app.text('The connection works.').appears();
  await app.closeSettings();
  await model.script({ text: 'Hello to you.' });
  await app.button('Retry').click();
  await app.answered('Hello to you.');
  await app.quit();
  expect(machine.filesContaining(KEY)).toEqual([]);

  const reopened = await App.open(machine);
  await reopened.openSettings('Model');
  await reopened.text(/^No key is set/).appears();
});

test('a key from the first screen is kept even if it cannot be checked, and can be removed', async () => {
  const machine = new Machine();
  const keychain = await Keychain.start(machine);
  const app = await App.open(machine);

  await app.field('NVIDIA NIM API key').fill(KEY);
  await app.button('Save key').click();
  await app.role('status').shows(/could not be checked.*offline/is);
  await app.button('Continue anyway').click();
  expect(await keychain.read('NVIDIA_API_KEY')).toBe(KEY);

  await app.openSettings('Keys');
  await app.role('group', 'NVIDIA NIM').shows('In the keychain');
  await app.button('Remove key').click();
  await app.dialog.button('Remove').click();
  await app.role('group', 'NVIDIA NIM').shows('Add key');
  expect(await keychain.read('NVIDIA_API_KEY')).toBe('');

  await keychain.lock();
  await app.role('group', 'NVIDIA NIM').button('Add key').click();
  await app.field('New key').fill(KEY);
  await app.button('Save key').click();
  await app.role('status').shows('locked');
  await app.button('Hold until quit').click();
  await app.role('group', 'NVIDIA NIM').shows('Held until quit');
});
