import { expect, test } from 'vitest';
import type { ChatListing } from '../../src/api/bindings';
import { App } from '../harness/app';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

test('a reply cut off by a kill reopens as interrupted, and goes on', async () => {
  const { machine, model, app } = await readyWindow();
  await model.script({ text: 'Once upon a time', after_release: ' never sent' }, { text: 'The end.' });
  await app.send('Tell a story');
  await app.conversation.shows('Once upon a time');
  const [chat] = JSON.parse(await machine.errand(['history', 'list', '--json'])) as [ChatListing];
  await expect.poll(() => machine.errand(['history', 'show', chat.id])).toContain('Once upon a time');
  await app.kill();

  const reopened = await App.open(machine);
  await reopened.chat('Tell a story').role('img', 'interrupted').appears();
  await reopened.chat('Tell a story').click();
  await reopened.replies.shows(/Once upon a time\s+This reply was interrupted/);
  await reopened.button('Continue').click();
  await reopened.answered('The end.');
  await reopened.replies.shows(/Once upon a time\s*The end\./);
});

test('Stop keeps what was written, and a failure is an error with Retry', async () => {
  const { model, app } = await readyWindow();
  app.expectError('the moon is in the way');
  await model.script(
    { text: 'Counting: one', after_release: ' two' },
    { status: 400, body: { error: { message: 'the moon is in the way' } } },
    { text: 'Now it works.' },
  );
  await app.send('Count');
  await app.conversation.shows('Counting: one');
  await app.button('Stop').click();
  await app.replies.shows(/Counting: one\s+You stopped this reply\.\s+Continue/);

  await app.send('Try this');
  await app.role('alert').shows('the moon is in the way');
  await app.button('Continue').disappears();
  await app.role('alert').button('Retry').click();
  await app.answered('Now it works.');
  expect(await app.role('alert').texts()).toEqual([]);
  expect(await model.heard('user')).toEqual(['Count', 'Try this']);
  expect(await model.heard('assistant')).toEqual(['Counting: one']);
});

test('Stop and Continue work as soon as they show, before the last request is answered', async () => {
  const { model, app } = await readyWindow();
  await model.script({ text: 'One', after_release: ' two' }, { text: ' three' }, { text: 'Red', after_release: '.' });
  await app.answerLate('stop');
  await app.send('Count');
  await app.conversation.shows('One');
  await app.button('Stop').click();
  await app.button('Continue').click();
  await app.answered('three');

  await app.answerLate('send_draft');
  await app.send('Colours');
  await app.conversation.shows('Red');
  await app.button('Stop').click();
  await app.conversation.shows(/Red\s+You stopped this reply/);
});

test('two chats run at once, each with its own reply and draft, and can be renamed and deleted', async () => {
  const { machine, model, app } = await readyWindow();
  await model.script(
    { when: 'Apples', text: 'Red', after_release: ' and crisp' },
    { when: 'Bananas', text: 'Yellow', after_release: ' and soft' },
  );
  await app.send('Apples');
  await app.replies.shows('Red');
  await app.composer.fill('and pears?');
  await app.driver.press(Key.control, 'n');
  await app.conversation.disappears();
  expect(await app.composer.texts()).toEqual(['']);
  await app.send('Bananas');
  await app.replies.shows('Yellow');
  await app.chat('Apples').shows('Working');
  await app.chat('Bananas').shows('Working');

  await app.chat('Apples').click();
  await app.replies.shows(/^Red$/);
  await app.composer.shows('and pears?');
  await model.release();
  await app.answered('Red and crisp');
  expect((await app.conversation.texts()).join()).not.toMatch(/Yellow|soft/);
  await app.chat('Bananas').click();
  await app.answered('Yellow and soft');

  await app.choose('Rename', 'Apples');
  await app.field('Title').fill('Orchard\n');
  await app.chat('Orchard').appears();
  await expect.poll(() => app.driver.execute('return document.activeElement.ariaLabel')).toBe('Actions for Orchard');
  await app.choose('Delete', 'Bananas');
  await app.role('heading', 'What needs doing?').appears();
  await app.chat('Bananas').disappears();
  expect(JSON.parse(await machine.errand(['history', 'list', '--json']))).toMatchObject([{ title: 'Orchard' }]);
});

test('the window follows a chat that the command line is writing, and takes it up afterwards', async () => {
  const { machine, model, app } = await readyWindow();
  app.expectError('busy with another reply');
  await model.script({ text: 'From the', after_release: ' terminal' }, { text: 'From the window' });
  const asked = machine.errand(['ask', 'Who is there']);
  await app.chat('Who is there').click();
  await app.conversation.shows(/From the\s+Another Errand program/);

  await app.send('And now?');
  await app.role('alert').button('Retry').appears();
  await app.composer.shows('And now?');

  await model.release();
  expect(await asked).toContain('From the terminal');
  await app.replies.shows('From the terminal');
  await app.role('alert').button('Retry').click();
  await app.answered('From the window');
  await app.composer.shows(/^$/);
  await app.chat('Who is there').shows('4 messages');
});

test('the model is chosen by keyboard, and a turn at its round limit goes on when asked', async () => {
  const { model, app } = await readyWindow();
  await app.openSettings('General');
  await app.button(/^Limits/).click();
  await app.field('Tool rounds').fill('1\n');
  await app.closeSettings();
  await app.button(/^Model:/).click();
  await app.role('option', /^acme\/swift-1/).appears();
  await app.role('combobox').fill('swift');
  await app.role('option', /^Automatic/).disappears();
  await app.driver.press(Key.enter);
  await app.button('Model: acme/swift-1').appears();

  await model.script({ calls: [{ name: 'calculator', arguments: { expression: '6*7' } }] }, { text: 'It is 42.' });
  await app.send('Multiply');
  await app.replies.shows('limit of tool rounds');
  await app.button('Continue').click();
  await app.answered('It is 42.');
  expect((await model.lastRequest())?.model).toBe('acme/swift-1');
  expect(await model.heard('tool')).toEqual([expect.stringContaining('42')]);
});

test('a reply that is stopped inside a table goes on as one table', async () => {
  const { model, app } = await readyWindow();
  await model.script(
    { text: '| Day | Sky |\n|---|---|\n| Monday | Cl', after_release: 'never' },
    { reasoning: 'Go on.', text: 'oudy |\n| Tuesday | Clear |' },
  );
  await app.send('Forecast');
  await app.conversation.shows('Monday');
  await app.button('Stop').click();
  await app.button('Continue').click();
  await app.answered('Tuesday');
  expect(await app.replies.role('cell').texts()).toEqual(['Monday', 'Cloudy', 'Tuesday', 'Clear']);
});
