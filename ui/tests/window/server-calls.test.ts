import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { recordOpenings } from '../harness/opener';
import { readyWindow } from '../harness/scene';
import { EVERYTHING_SERVER, richServer } from '../harness/servers';

const LINK = 'http://calendar.example@127.0.0.1:9/connect?step=1';

test("in a chat, servers' forms and links are answered, and their progress and results are shown", async () => {
  const machine = new Machine();
  const opened = recordOpenings(machine);
  machine.writeServers({ old: richServer(), new: richServer('--modern') });
  const model = await ScriptedModel.serve(machine);
  const app = await App.open(machine);
  app.expectError('Fill this in.', 'The form is not complete');

  async function call(name: string, args = {}) {
    await app.button('New chat').click();
    await model.script({ calls: [{ name, arguments: args }] }, { text: 'That is done.' });
    await app.send(`Use ${name}`);
    await app.approval.button('Allow once').click();
  }

  async function answerHeard(): Promise<unknown> {
    await app.answered('That is done.');
    return JSON.parse((await model.heard('tool')).join());
  }

  for (const server of ['old', 'new']) {
    const form = app.role('region', `Question from ${server}`);
    await call(`${server}__book`);
    await form.shows('Tell us about your table.');
    await form.field('Guests').shows('2');
    await form.button('Send').click();
    await form.role('alert').shows('Fill this in.');
    await form.field('Name').fill('Ada');
    await form.field('Guests').fill('40');
    await form.button('Send').click();
    await form.role('alert').shows('The form is not complete');
    await form.field('Guests').fill('4');
    await form.role('option', 'terrace').click();
    await form.role('checkbox', 'Birthday cake').click();
    await form.button('Send').click();
    const content = { name: 'Ada', guests: 4, seat: 'terrace', cake: true };
    expect(await answerHeard()).toEqual({ action: 'accept', content });
  }

  const link = app.role('region', /^Question from/);
  await call('old__connect', { url: LINK });
  await link.role('group', 'Address').shows(LINK);
  expect(await link.css('strong').texts()).toEqual(['127.0.0.1:9']);
  await link.button('Decline').click();
  expect(await answerHeard()).toEqual({ action: 'decline' });
  await call('new__connect');
  await link.button('Open').appears();
  expect(opened()).toEqual([]);
  await link.button('Open').click();
  expect(await answerHeard()).toMatchObject({ action: 'accept' });
  await expect.poll(opened).toEqual(['http://127.0.0.1:9/connect']);

  // The call doesn't wait to be seen, so the page notes what its line shows.
  await app.evaluate(`window.progress = [];
    new MutationObserver(() => document.querySelectorAll('[aria-label=Bake] [role=progressbar]').forEach((bar) =>
      progress.push(bar.getAttribute('aria-valuenow') + ' ' + bar.parentElement.textContent.trim()),
    )).observe(document.body, { subtree: true, childList: true, attributes: true })`);
  await call('old__bake');
  await app.answered('That is done.');
  expect(await app.evaluate('return progress')).toContainEqual(
    expect.stringMatching(/^(25 Tray 1|50 Tray 2|75 Tray 3|100 Tray 4)$/),
  );
  await app.role('progressbar').disappears();

  await call('new__media');
  await app.answered('That is done.');
  const media = app.call('Media');
  await media.button(/^Media/).click();
  await media.role('group', 'Result').shows('One of each.');
  await expect.poll(() => media.role('img', "The tool's image").evaluate('return elements[0].naturalWidth')).toBe(350);
  await expect.poll(() => media.css('audio[controls]').evaluate('return elements[0].duration')).toBe(1);
  await media.role('group', 'Resource: notes://menu').shows('Leek soup');
  await media.role('group', 'Resource: Pantry').shows('notes://pantry');
  await media.button('Structured result').click();
  await media.role('group', 'Structured result').shows('"kinds": 5');
});

test('Try it calls a tool with no model, with its questions, progress, Stop and card', async () => {
  const { model, app } = await readyWindow({
    diner: richServer('--odd'),
    everything: { command: 'node', args: [EVERYTHING_SERVER] },
  });
  app.expectError('“two” is not a number', 'This is not valid JSON');
  const { dialog } = app;
  const outcome = dialog.role('region', 'Outcome');
  await app.openSettings('Servers');
  for (const name of ['diner', 'everything']) {
    await app.role('region', name).text('Ready').appears();
    await app
      .role('region', name)
      .button(/^\d+ tools/)
      .click();
  }

  await app.button('Try it: Get Sum Tool').click();
  await dialog.field('A').fill('two');
  await dialog.field('B').fill('3.5\n');
  await dialog.role('alert').shows('is not a number');
  await dialog.field('A').fill('2\n');
  await outcome.shows('is 5.5');
  await dialog.button('Edit as JSON').click();
  await dialog.field('Arguments as JSON').shows('"b": 3.5');
  await dialog.field('Arguments as JSON').fill('{"a": 1, "b": 8}');
  await dialog.button('Run').click();
  await outcome.shows('is 9');
  await dialog.button('Close').click();

  await app.button('Try it: Trigger Long Running Operation Tool').click();
  await dialog.field('Duration').fill('600');
  await dialog.field('Steps').fill('3000\n');
  await outcome.role('progressbar').appears();
  await dialog.button('Stop').click();
  await dialog.button('Stop').disappears();
  await outcome.shows(/Cancelled|Outcome unknown/);
  await dialog.button('Close').click();

  await app.button('Try it: Draw').click();
  await dialog.field('Shape').fill('{radius: 2}');
  await dialog.button('Run').click();
  await dialog.role('alert').shows('not valid JSON');
  await dialog.field('Shape').fill('{"radius": 2}');
  await dialog.button('Run').click();
  await outcome.role('group', 'Result').shows('draw');
  await dialog.button('Close').click();

  await app.button('Try it: Book').click();
  await dialog.button('Run').click();
  await outcome.field('Name').fill('Grace\n');
  await outcome.role('group', 'Result').shows('"name":"Grace"');
  await dialog.button('Close').click();

  await app.button('Built-in tools').click();
  await app.button('Try it: Calculator').click();
  await dialog.field('Expression').fill('6 * 7\n');
  await outcome.role('region', /^Calculation/).shows('42');
  await dialog.button('Close').click();

  await app.closeSettings();
  await app.text('No chats yet').appears();
  expect(await model.lastRequest()).toBeUndefined();
});
