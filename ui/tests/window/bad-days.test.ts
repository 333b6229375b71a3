import { expect, test } from 'vitest';
import { readyWindow } from '../harness/scene';
import { writeSettings } from '../harness/settings';

const FIRST = 'nvidia/nemotron-3-ultra-550b-a55b';

test('a retry counts down until Stop, doubles no text, and a reply tells its thinking, size and limit', async () => {
  const { machine, model, app } = await readyWindow();
  writeSettings(machine, '[retry]\nfirst_pause_seconds = 0.01');
  await model.script({ status: 429, headers: { 'retry-after': '50' }, body: { error: { message: 'Slow down' } } });
  await app.send('Count');
  const timer = app.role('timer');
  await timer.shows(/^Retry 1 of 10 in \d+ s$/);
  await app.replies.shows('Slow down');
  const before = await timer.texts();
  await expect.poll(() => timer.texts()).not.toEqual(before);
  await app.button('New chat').click();
  await app.chat('Count').click();
  await timer.shows('Retry 1 of 10 in');
  await app.button('Stop').click();
  await app.replies.shows('You stopped this reply.');
  await timer.disappears();

  await model.script(
    { text: 'One two', after_release: ' three', broken: true },
    { reasoning: 'Start at one.', text: 'One two three four', after_release: '', finish_reason: 'length' },
    { text: ' five.' },
  );
  await app.button('Continue').click();
  await app.replies.shows('One two');
  await model.release();
  await app.replies.shows(/^Thought[^\n]*\s+One two three four$/);
  await model.release();
  await app.answered('The model reached its output limit.');
  await app.replies.shows(new RegExp(`${FIRST} · (about )?\\d+ tokens`));
  await app.button(/^Thought for \d/).click();
  await app.replies.shows('Start at one.');
  await app.button('Continue').click();
  await app.answered('five.');
  await app.replies.shows(/One two three four\s+five\./);
});

test('a chosen model that is retired is replaced in one click, and never silently', async () => {
  const { model, app } = await readyWindow();
  app.expectError('has no model acme/retired-1');
  await app.button(/^Model:/).click();
  await app.role('combobox').fill('acme/retired-1');
  await app.role('option', /^Use “acme\/retired-1”/).click();
  await app.button('Model: acme/retired-1').appears();
  await model.script({ text: 'Back again.' });
  await app.send('Hello');
  const alert = app.role('alert');
  await alert.shows('acme/retired-1');
  await alert.button('Choose a model').appears();
  await alert.button(`Use ${FIRST}`).appears();
  await app.button('Model: acme/retired-1').appears();
  await alert.button(`Use ${FIRST}`).click();
  await app.answered('Back again.');
  await app.replies.shows(FIRST);
  await app.button(`Model: ${FIRST}`).appears();
  await alert.disappears();
});

test('a filling context is metered and summarised, and one too small leads to its setting', async () => {
  const { model, app } = await readyWindow();
  app.expectError("does not fit the model's context");
  const meter = app.role('meter', 'Context used');
  const reading = () => meter.evaluate<string>('return elements[0]?.ariaValueText ?? ""');
  await model.limitContext(12_000);
  await model.script(
    { text: `${'word '.repeat(3000)}First.` },
    { text: `${'word '.repeat(3000)}Second.` },
    { text: `${'word '.repeat(3000)}Third.` },
    { text: 'Short.' },
  );
  await meter.disappears();
  for (const end of ['First.', 'Second.', 'Third.', 'Short.']) {
    await app.send('Write');
    await app.answered(end);
  }
  await expect.poll(reading).toMatch(/^\d+%, [\d,]+ of 12,?000 tokens$/);
  await app.conversation.text('Older messages were summarised').evaluate('elements[0].click()');
  await app.conversation.shows(/history is kept whole\.\s+The user and the assistant have been working/);
  await app.conversation.shows('First.');

  await model.limitContext(300);
  await app.send('More');
  await app.role('alert').button('Model settings').click();
  await app.dialog.shows(`Settings for ${FIRST}`);
  await app.dialog.role('region', 'Learnt from the server').shows(/context.* 12000 tokens/i);

  await app.dialog.button('Cancel').click();
  await app.openSettings('Model');
  const lessons = app.role('group', `Learnt about ${FIRST}`);
  await lessons.shows('12000 tokens');
  await lessons.button(/^Forget/).click();
  await lessons.disappears();
});
