import { expect, test } from 'vitest';
import { App } from '../harness/app';
import { importLongChat } from '../harness/chats';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { readyWindow } from '../harness/scene';
import { Key } from '../harness/webdriver';

test('regenerating, editing and forking overwrite nothing', async () => {
  const { model, app } = await readyWindow();
  const question = app.role('article', 'You');
  await model.script({ text: 'Red' }, { text: 'Green' }, { text: 'Blue' }, { text: 'Seven' }, { text: 'Forked' });
  await app.send('A colour');
  await app.answered('Red');
  const usual = (await model.lastRequest())?.model;

  await app.button('Regenerate').click();
  await app.replies.shows(/Green\s+2 \/ 2/);
  await app.button('Regenerate with another model').click();
  await app.role('option', /^acme\/swift-1/).click();
  await app.replies.shows(/Blue\s+3 \/ 3/);
  expect((await model.lastRequest())?.model).toBe('acme/swift-1');
  await app.button('Previous version').click();
  await app.replies.shows(/Green\s+2 \/ 3/);
  await app.driver.press(Key.enter);
  await app.replies.shows(/Red\s+1 \/ 3/);

  await app.button('Edit and resend').click();
  await app.field('Edited message').shows('A colour');
  await app.driver.press(Key.escape);
  await app.button('Edit and resend').click();
  await app.field('Edited message').fill('A number\n');
  await app.answered('Seven');
  await question.shows(/A number\s+2 \/ 2/);
  expect(await model.heard('user')).toEqual(['A number']);
  expect((await model.lastRequest())?.model).toBe(usual);
  await question.button('Previous version').click();
  await question.shows(/A colour\s+1 \/ 2/);
  await app.replies.shows('/ 3');

  await app.replies.button('Fork from here').click();
  await question.shows(/^A colour$/);
  await app.send('Go on');
  await app.answered('Forked');
  expect(await model.heard('user')).toEqual(['A colour', 'Go on']);
  expect(await app.chat('A colour').texts()).toHaveLength(2);
});

test('a message far back in a long chat can be edited, and the long branch is still there', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  await importLongChat(machine, 100);
  const app = await App.open(machine);
  await model.script({ text: 'A new turn' });
  await app.chat('Long').click();
  await app.button('Find in chat').click();
  await app.field('Find in this chat').fill('Question 40');
  await app.role('search').shows(/^1 message/);
  await app.button('Previous match').click();
  const marked = app.conversation.css('[aria-current]');
  await marked.shows('Question 40');
  await marked.button('Edit and resend').click();
  await app.field('Edited message').fill('Half of a thought');
  await app.button('Jump to the end').click();
  await app.conversation.shows('Answer 100.');
  await app.button('Previous match').click();
  await app.field('Edited message').shows('Half of a thought');
  await app.field('Edited message').fill('Changed\n');
  await app.answered('A new turn');
  await app.conversation.shows(/Answer 39\.\s+Changed\s+2 \/ 2\s+A new turn/);
  await app.button('Previous version').click();
  await app.conversation.shows(/Question 40\s+1 \/ 2\s+Answer 40/);
  await app.button('Jump to the end').click();
  await app.conversation.shows('Answer 100.');
});

test("a fork at one's own message offers to ask for a reply", async () => {
  const { model, app } = await readyWindow();
  await model.script({ text: 'Red' }, { text: 'Green' });
  await app.send('A colour');
  await app.answered('Red');
  await app.role('article', 'You').button('Fork from here').click();
  await app.button('Ask for a reply').click();
  await app.answered('Green');
  expect(await model.heard('user')).toEqual(['A colour']);
  await app.button('Ask for a reply').disappears();
  expect(await app.role('group', 'Versions').texts()).toEqual([]);
});

test('an edit that is open when a reply starts can be resent only once that has ended', async () => {
  const { model, app } = await readyWindow();
  await model.script({ text: 'Red' }, { text: 'Green', after_release: '.' }, { text: 'Seven' });
  await app.send('A colour');
  await app.answered('Red');
  await app.button('Edit and resend').click();
  await app.button('Regenerate').click();
  await app.replies.shows('Green');
  await app.field('Edited message').fill('A number\n');
  await app.role('group', 'Editing').shows('You can resend once the reply has ended.');
  await model.release();
  await app.button('Resend').click();
  await app.answered('Seven');
  expect(await model.heard('user')).toEqual(['A number']);
});
