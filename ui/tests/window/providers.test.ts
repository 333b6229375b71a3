import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { localPresetsAt, writeSettings } from '../harness/settings';

test('a second provider is added, takes over one chat with its own settings, and is removed', async () => {
  const { machine, model, app } = await readyWindow();
  app.expectError('The extra fields are not valid JSON');
  const office = await ScriptedModel.start(machine, null);
  await office.offer('office/small', 'office/large');
  await model.script({ text: 'From the first.' }, { text: 'Home again.' });
  await office.script({ text: 'From the office.' });
  await app.send('One');
  await app.answered('From the first.');

  await app.openSettings('Model');
  await app.button('Add provider').click();
  await app.role('radio', 'OpenRouter').click();
  await app.button('Add').click();
  await app.role('region', 'OpenRouter').shows(/Needs a key.*API key/s);
  await app.button('Add provider').click();
  await app.role('radio', 'Custom').click();
  await app.dialog.field('Name').fill('Office');
  await app.dialog.field('Base URL').fill(`${office.url.replace(/v1$/, '')}\n`);
  await app.answerNatively('agree');
  const card = app.role('region', 'Office');
  await card.shows(`${office.url} · no key`);
  await card.button('Check connection').click();
  await card.shows('The connection works.');
  expect(await card.role('link').texts()).toEqual([]);

  await card.button('Settings for a model…').click();
  await app.role('option', 'office/large').click();
  await app.role('radio', 'Off').click();
  await app.field('Temperature').fill('0.25');
  await app.field('Output limit').fill('777');
  await app.field('Context size').fill('20,000');
  await app.field('Extra request fields').fill('{"top_p": }');
  await app.button('Save').click();
  await app.dialog.role('alert').shows('not valid JSON');
  await app.field('Extra request fields').fill('{"top_p": 0.5}');
  await app.button('Save').click();
  await app.dialog.disappears();
  await app.closeSettings();

  await app.button('Model: nvidia/nemotron-3-ultra-550b-a55b').click();
  await app.role('option', /^Automatic nvidia\/nemotron-3-ultra-550b-a55b at NVIDIA NIM/).appears();
  await app.role('option', 'office/small at Office').appears();
  await app.role('combobox').fill('large\n');
  await app.button('Model: office/large').appears();
  await app.send('Two');
  await app.answered('From the office.');
  await app.conversation.shows(
    /From the first\.\s+nvidia\/nemotron-3-ultra-550b-a55b.*From the office\.\s+office\/large/s,
  );
  expect(await office.heard('assistant')).toEqual(['From the first.']);
  const request = await office.lastRequest();
  expect(request).toMatchObject({ model: 'office/large', temperature: 0.25, max_tokens: 777, top_p: 0.5 });
  expect(JSON.stringify(request?.chat_template_kwargs)).toMatch(/thinking":false/);
  expect(await app.role('meter').evaluate('return elements[0].ariaValueText')).toMatch(/of 20,?000 tokens/);

  await app.button('New chat').click();
  await app.button('Model: nvidia/nemotron-3-ultra-550b-a55b').appears();
  await app.chat('One').click();
  await app.button('Model: office/large').appears();

  await app.openSettings('Model');
  await card.button(/^Office/).click();
  await card.button('Settings for a model…').click();
  await app.role('option', 'office/large').click();
  await app.field('Temperature').shows('0.25');
  await app.button('Cancel').click();
  await app.button('Remove Office').click();
  await app.dialog.button('Remove').click();
  await card.disappears();
  await app.closeSettings();
  await app.send('Three');
  await app.answered('Home again.');
  await app.conversation.shows('is not set up, so NVIDIA NIM answers');
  expect(await model.lastRequest()).not.toHaveProperty('top_p', 0.5);
});

test('a local server is found and used, in the order of its preference list', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.start(machine, null);
  await model.offer('first', 'second', 'third');
  writeSettings(machine, localPresetsAt(model.url));
  const app = await App.open(machine);
  await app.openSettings('Model');
  await app.button('Look for a local server').click();
  await app.role('region', 'Local servers').shows(`${model.url} · 3 models`);
  await app.button('Use this server').click();
  await app.role('region', 'Local servers').disappears();

  const list = app.role('list', 'Preference list');
  await app.button(/^Preference list/).click();
  for (const name of ['first', 'second', 'third']) {
    await app.button('Add a model').click();
    await app.role('option', name).click();
    await list.shows(name);
  }
  await app.button('Move third up').click();
  await app.button('Remove first').click();
  await list.shows(/^third\s+second$/);
  await app.closeSettings();
  await model.script({ text: 'Local and ready.' });
  await app.send('Hello');
  await app.answered('Local and ready.');
  expect((await model.lastRequest())?.model).toBe('third');

  await app.openSettings('Model');
  await app.button('Preference list · 2 models').click();
  await app.button('Restore the default list').click();
  await list.disappears();
  await model.stop();
  await app.button('Look for a local server').click();
  await app.text('No model server answered on this computer.').appears();
});

test('the model betters a title unless told not to, and gets the instructions and only recent messages', async () => {
  const { model, app } = await readyWindow();
  await model.script({ aside: 'title', text: 'Leek soup' }, ...['A.', 'B.', 'C.'].map((text) => ({ text })));
  await app.send('What shall I cook');
  await app.answered('A.');
  await app.chat('Leek soup').appears();

  await app.openSettings('General');
  await app.role('switch', 'Better titles').click();
  await app.role('switch', /^Limit context/).click();
  await app.field('Messages to send').shows(/^10$/);
  await app.field('Messages to send').fill('1\n');
  await app.button('Add instructions').click();
  await app.field('Instructions').fill('Call me Captain.');
  await app.button('Save').click();
  await app.role('region', 'Chats').shows('Call me Captain.');
  await app.closeSettings();

  await app.button('New chat').click();
  await app.send('Plain title');
  await app.answered('B.');
  await app.send('Latest');
  await app.answered('C.');
  expect(await model.heard('system')).toEqual([expect.stringContaining('Call me Captain.')]);
  expect(await model.heard('user')).toEqual(['Latest']);
  expect(await model.asides()).toHaveLength(1);
  await app.chat('Plain title').appears();
});
