import { expect, test } from 'vitest';
import { readyWindow } from '../harness/scene';
import { writeSettings } from '../harness/settings';
import { Key } from '../harness/webdriver';

test('slash commands complete and pass the model by, and direct mode is offered when it is unreachable', async () => {
  const { machine, model, app } = await readyWindow();
  writeSettings(machine, '[retry]\ntimes = 0');
  await app.role('list', 'Ideas').shows('Time in Tokyo');
  expect(
    await app
      .role('list', 'Ideas')
      .button(/^Weather/)
      .texts(),
  ).toEqual([]);

  await app.composer.fill('/c');
  await app.role('listbox', 'Commands').shows(/^\/calc.*\/create[^/]*$/s);
  await app.driver.press(Key.down);
  await app.css('[role="option"][aria-selected="true"]').shows('/create');
  await app.driver.press(Key.up);
  await app.driver.press(Key.tab);
  await app.composer.shows('/calc ');
  await app.role('listbox').disappears();
  await app.driver.press('7');
  await app.driver.press(Key.enter);
  await app.card('Calculation').shows('= 7');
  await app.answered('Direct mode');
  expect(await model.lastRequest()).toBeUndefined();

  await model.stop();
  await app.send('time in Tokyo');
  await app.role('alert').button('Use direct mode').click();
  await app.card('Time: Asia/Tokyo').appears();
  await expect.poll(() => app.replies.text(/^Direct mode/).texts()).toHaveLength(2);
  await app.role('alert').disappears();
});
