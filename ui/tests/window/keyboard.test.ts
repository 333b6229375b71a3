// With the desktop's own key presses, which the engine names differently from the driver's.
import { test } from 'vitest';
import { createFile } from '../harness/model';
import { readyWindow } from '../harness/scene';

test('from the message box, the page keys scroll the chat and Escape stops the reply', async () => {
  const { model, app } = await readyWindow();
  const text = Array.from({ length: 80 }, (_, line) => `Line ${line}.`).join('\n\n');
  await model.script({ text, after_release: ' Never sent.' });
  await app.send('Count');
  await app.conversation.shows('Line 79.');
  await app.pressNatively('Prior');
  await app.button('Jump to the end').appears();
  await app.pressNatively('Next', 'Next');
  await app.button('Jump to the end').disappears();

  await app.pressNatively('Escape');
  await app.replies.shows(/Line 79\.\s+You stopped this reply/);
  await app.composer.hasFocus();
});

test('Escape leaves an open question alone', async () => {
  const { model, app } = await readyWindow();
  await model.script({ calls: [createFile('note', 'Milk')] }, { text: 'It is noted.' });
  await app.send('Note milk');
  await app.approval.button('Allow once').becomesEnabled();
  await app.composer.hasFocus();
  await app.pressNatively('Escape', 'Escape');
  await app.approval.button('Allow once').click();
  await app.answered('It is noted.');
});

test('Ctrl+L leads to the message box, and Shift+Tab goes round in a dialog', async () => {
  const { app } = await readyWindow();
  await app.pressNatively('Tab', 'Tab', 'ctrl+l');
  await app.composer.hasFocus();

  await app.openSettings('Servers');
  await app.button('Add server').click();
  await app.dialog.css('input').hasFocus();
  await app.pressNatively('shift+Tab');
  await app.dialog.button('Cancel').hasFocus();
  await app.pressNatively('Escape');
  await app.dialog.disappears();

  await app.pressNatively('ctrl+l');
  await app.composer.hasFocus();
});
