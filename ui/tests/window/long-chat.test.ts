import { expect, test } from 'vitest';
import type { App } from '../harness/app';
import { seedChats } from '../harness/history';
import { readyWindow } from '../harness/scene';

const [HOME, END] = ['\uE011', '\uE010'];

/** "Message 0" to "Message 999", with replies of very different lengths. */
async function longChat() {
  const scene = await readyWindow();
  const more = (index: number) => (index % 2 ? '\n\nAnd a little more.'.repeat(index % 13) : '');
  const messages = Array.from({ length: 1000 }, (_, index) => `Message ${index}${more(index)}`);
  await seedChats(scene.machine, [{ title: 'Long', messages }]);
  await scene.app.chat('Long').click();
  await scene.app.conversation.shows('Message 999');
  return scene;
}

const inView = <T>(app: App, script: string) => app.conversation.evaluate<T>(`const [view] = elements; ${script}`);

/** The numbers of the messages that the reader can see. */
const seen = (app: App) =>
  inView<number[]>(
    app,
    `const { top, bottom } = view.getBoundingClientRect();
    return [...view.querySelectorAll('article')]
      .filter((each) => each.getBoundingClientRect().bottom > top && each.getBoundingClientRect().top < bottom)
      .map((each) => Number(/Message (\\d+)/.exec(each.textContent)?.[1]))`,
  );

const drawn = (app: App) => app.conversation.css('article').evaluate<number>('return elements.length');
const toEnd = (app: App) => inView<number>(app, 'return view.scrollHeight - view.scrollTop - view.clientHeight');
const thumb = (app: App) => inView<number>(app, 'return view.scrollTop / (view.scrollHeight - view.clientHeight)');

/** How far the first message in view is from this one. */
const distance = async (app: App, message: number) => Math.abs(((await seen(app))[0] ?? Infinity) - message);

test('Home and End reach the ends of a long chat in one press', async () => {
  const { app } = await longChat();
  // The button leaves with its page, and the keys must still work then.
  await app.conversation.css('article button').evaluate('elements.at(-1).focus()');
  await app.driver.press(HOME);
  await expect.poll(() => seen(app)).toContain(0);
  expect(await thumb(app)).toBe(0);
  expect(await drawn(app)).toBeLessThanOrEqual(90);

  await app.driver.press(END);
  await expect.poll(() => seen(app)).toContain(999);
  expect(await toEnd(app)).toBeLessThan(2);

  await app.driver.press(HOME);
  await app.driver.press(END);
  await app.driver.frames(20);
  await expect.poll(() => seen(app)).toContain(999);

  await app.conversation.css('[aria-label="Edit and resend"]').evaluate('elements.at(-1).click()');
  const editor = app.role('group', 'Editing').css('textarea');
  await editor.click();
  await app.driver.press(HOME);
  expect(await editor.evaluate('return elements[0].selectionStart')).toBe(0);
  expect(await seen(app)).toContain(999);
});

test('the scrollbar stands for the whole chat, and dragging it goes there', async () => {
  const { app } = await longChat();
  for (const share of [0.5, 0.1, 0.8]) {
    await inView(app, `view.scrollTop = ${share} * view.scrollHeight`);
    await expect.poll(() => distance(app, share * 1000)).toBeLessThan(10);
    expect(await thumb(app)).toBeCloseTo(share, 1);
    expect(await drawn(app)).toBeLessThanOrEqual(90);
  }
  await inView(app, 'view.scrollTop = view.scrollHeight');
  await expect.poll(() => seen(app)).toContain(999);
  await expect.poll(() => toEnd(app)).toBeLessThan(2);

  const { right, top, height } = await inView<DOMRect>(app, 'return view.getBoundingClientRect().toJSON()');
  const mouse = (...actions: object[]) =>
    app.driver.command('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  const move = (y: number) => ({ type: 'pointerMove', x: Math.round(right - 5), y: Math.round(top + y) });
  await mouse(move(height - 16), move(height - 15), { type: 'pointerDown', button: 0 });
  for (const share of [0.9, 0.8, 0.7, 0.6, 0.5]) {
    await mouse(move(height * share));
    await expect.poll(() => distance(app, share * 1000)).toBeLessThan(50);
  }
  await mouse(move(0), { type: 'pointerUp', button: 0 });
  await expect.poll(() => seen(app)).toContain(0);
});

test('reading on from the start moves nothing as pages come and go', async () => {
  const { app } = await longChat();
  await inView(app, 'view.scrollTop = 0');
  for (const last of [29, 59, 89, 119]) {
    const message = app.conversation.text(`Message ${last}`);
    await message.appears();
    const top = 'return Math.round(elements[0].getBoundingClientRect().top)';
    const before = await message.evaluate(`elements[0].scrollIntoView({ block: 'center' }); ${top}`);
    await app.conversation.text(`Message ${last + 30}`).appears();
    expect(await message.evaluate(top)).toBe(before);
  }
  expect(await drawn(app)).toBe(90);
});

test.each([
  ['a little', 'view.scrollTop -= 900'],
  ['by many pages', 'view.scrollTop /= 2'],
])('Stop keeps the place of a reader who has scrolled up %s', async (_, scroll) => {
  const { app, model } = await longChat();
  await model.script({ text: 'Begun', after_release: ' and ended.' });
  await app.send('Go on');
  await app.conversation.shows('Begun');
  await inView(app, scroll);
  await app.button('Jump to the end').appears();
  await expect.poll(() => seen(app)).not.toEqual([]);
  const message = app.conversation.text(`Message ${(await seen(app))[1]}`);
  const top = () => message.evaluate('return Math.round(elements[0]?.getBoundingClientRect().top)');
  const before = await top();

  await app.button('Stop').click();
  await app.button('Send').appears();
  await app.driver.frames(3);
  expect(await top()).toBe(before);
  await app.button('Jump to the end').click();
  await app.conversation.shows('You stopped this reply.');
});
