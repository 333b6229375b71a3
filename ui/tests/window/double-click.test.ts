import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createFile } from '../harness/model';
import { readyWindow } from '../harness/scene';

test('a double click on Allow once does not answer the next question', async () => {
  const { machine, model, app } = await readyWindow();
  // A long first part keeps the questions at the bottom, so that the second comes up under the pointer.
  const text = 'A line.\n\n'.repeat(40);
  await model.script({ text, calls: [createFile('a', 'x')] }, { calls: [createFile('b', 'x')] }, { text: 'Over.' });
  await app.send('Make two files');
  await app.doubleClick(app.approval.button('Allow once'));
  await app.approval.shows('b.md');
  await app.approval.button('Deny').click();
  await app.answered('Over.');
  expect(readdirSync(machine.workspace)).toEqual(['a.md']);
});

test('a double click on Send does not stop the reply, and one on Fork makes one chat', async () => {
  const { model, app } = await readyWindow();
  await model.script({ text: 'Red', after_release: ' and green' });
  await app.composer.fill('Colours');
  await app.doubleClick(app.button('Send'));
  await app.replies.shows('Red');
  await model.release();
  await app.answered('Red and green');

  await app.doubleClick(app.replies.button('Fork from here'));
  await app.role('heading', 'Colours (fork)').appears();
  await expect.poll(() => app.chat('Colours').texts()).toHaveLength(2);
});
