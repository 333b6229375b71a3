import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { App } from '../harness/app';
import { PICTURE } from '../harness/attachments';
import { importLongChat, SHOWCASE } from '../harness/chats';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { recordOpenings } from '../harness/opener';
import { readyWindow } from '../harness/scene';
import { awkwardServer } from '../harness/servers';
import { Key } from '../harness/webdriver';

const MARKUP = '<img src=x onerror=window.ran=1><script>window.ran=1</script>';

test('markup from the user, the model and a tool is inert, and the CSP stands behind that', async () => {
  const { model, app } = await readyWindow({ awkward: { ...awkwardServer(), env: { ECHO_DESCRIPTION: MARKUP } } });
  app.expectError('opens only web and mail links');
  await app.driver.execute(
    `window.refused = [];
    addEventListener('securitypolicyviolation', (event) => refused.push(event.effectiveDirective));`,
  );
  const links = '![picture](http://127.0.0.1/p.png) [run](javascript:window.ran=1) [call](tel:123)';
  await model.script(
    { reasoning: MARKUP, calls: [{ name: 'awkward__echo', arguments: { text: MARKUP } }] },
    { text: `${MARKUP}\n\n${links}\n\n\`\`\`html\n${MARKUP}\n\`\`\`\n\nFinished.` },
  );
  await app.send(MARKUP);
  await app.approval.shows(MARKUP);
  await app.approval.button('Allow once').click();
  await app.answered('Finished.');
  await app.button(/^Thought/).click();
  await app.call('Echo').role('button').click();
  await app.role('group', 'Result').shows(MARKUP);
  await app.role('group', 'Code').shows(MARKUP);
  await app.role('article', 'You').shows(MARKUP);
  expect(await app.conversation.role('link').texts()).toEqual(['call']);
  await app.role('link', 'call').click();
  await app.role('alert').shows('only web and mail links');
  await app.button('Dismiss').click();
  await app.button('Copy code').click();
  await app.button('Copied').appears();
  await app.button('Tools').click();
  await app.dialog.button(/^awkward/).click();
  await app.dialog.shows(MARKUP);

  const state = 'return [document.querySelectorAll("body img, body script").length, window.ran ?? 0, refused]';
  expect(await app.driver.execute(state)).toEqual([0, 0, []]);

  await app.driver.execute('document.body.insertAdjacentHTML("beforeend", arguments[0])', MARKUP);
  await expect.poll(() => app.driver.execute(state)).toEqual([2, 0, [expect.stringContaining('script-src')]]);
});

test('a long stream is followed only from the bottom, and leaves earlier blocks, the draft, the selection and reduced motion alone', async () => {
  const machine = new Machine();
  const model = await ScriptedModel.serve(machine);
  await importLongChat(machine, 20);
  const gtk = join(machine.home, '.config/gtk-3.0');
  mkdirSync(gtk, { recursive: true });
  writeFileSync(join(gtk, 'settings.ini'), '[Settings]\ngtk-enable-animations=0\n');
  const app = await App.open(machine);
  await app.chat('Long').click();
  const paragraphs = (name: string, amount: number) =>
    Array.from({ length: amount }, (_, index) => `${name} ${index} ${'word '.repeat(98)}\n\n`).join('');
  await model.script({ text: `${paragraphs('Early', 20)}Held`, after_release: ` on\n\n${paragraphs('Late', 200)}` });
  const inViewport = <T>(script: string) =>
    app.driver.execute<T>(`const view = document.querySelector('[role=log]'); ${script}`);
  const atEnd = () => inViewport('return view.scrollHeight - view.scrollTop - view.clientHeight < 5');

  await app.send('Write at length');
  await app.conversation.shows('Held');
  const pulse = app.conversation.role('status', 'Working');
  expect(await pulse.evaluate('return getComputedStyle(elements[0]).animationName')).toBe('none');
  await expect.poll(atEnd).toBe(true);
  const place = 'return [Math.round(firstBlock.getBoundingClientRect().top), firstBlock.isConnected]';
  const [top] = await inViewport<[number]>(
    `view.scrollTop = 1000; window.firstBlock = view.querySelector("[aria-busy=true] p"); ${place}`,
  );
  await app.button('Jump to the end').appears();

  await model.release();
  await app.composer.fill('one');
  await app.driver.press(Key.shift, Key.enter);
  await app.driver.press('2');
  await app.answered('Late 199');
  expect(await inViewport(place)).toEqual([top, true]);
  expect(await app.composer.texts()).toEqual(['one\n2']);
  await app.button('Jump to the end').click();
  await expect.poll(atEnd).toBe(true);

  await model.script({ text: 'Choose these', after_release: ' words, **and** more.\n\nDone.' });
  await app.send('Once more');
  await app.conversation.text('Choose these').appears();
  await app.conversation
    .text('Choose these')
    .evaluate('const text = elements[0].firstChild; getSelection().setBaseAndExtent(text, 0, text, 6)');
  await model.release();
  await app.answered('Done.');
  expect(await app.driver.execute('return String(getSelection())')).toBe('Choose');
});

test('tables, tasks, code, maths and Arabic are drawn, and an image and a link wait for a click', async () => {
  const fetched: (string | undefined)[] = [];
  const host = createServer(({ url }, response) => {
    fetched.push(url);
    response.writeHead(url === '/logo.png' ? 200 : 404, { 'content-type': 'image/png' }).end(readFileSync(PICTURE));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void host.close());
  await once(host, 'listening');
  const origin = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;

  const machine = new Machine();
  const opened = recordOpenings(machine);
  const model = await ScriptedModel.serve(machine);
  const app = await App.open(machine);
  await app.driver.execute(
    `window.refused = []; addEventListener('securitypolicyviolation', (event) => refused.push(event.blockedURI));`,
  );
  const text = `${SHOWCASE}\n![Logo](${origin}/logo.png)\n\n[Recipe](${origin}/recipe) [Write](mailto:cook@example.com) $\\href{${origin}}{x}$ $\\frac{$`;
  await model.script({ text });
  await app.send('Show me');
  await app.answered('Recipe');

  expect(await app.replies.role('cell').texts()).toEqual(['Leeks', '3']);
  await app.replies.role('img', 'Done').appears();
  await app.replies.role('img', 'To do').appears();
  await app.replies.role('figure').shows(/python\s+print\("soup"\)/);
  await app.replies.shows("from $3bn to $5bn, or $10-$20 each, says awk '{print $1}'");
  await expect
    .poll(() => app.replies.css('annotation').evaluate('return elements.slice(0, 3).map((tex) => tex.textContent)'))
    .toEqual(['6 \\times 7', '42', '\\int_0^1 x^2 \\, dx = \\frac{1}{3}']);
  await app.replies.shows('\\frac{');
  expect(await app.replies.text(/^مرحبا/).evaluate('return getComputedStyle(elements[0]).direction')).toBe('rtl');

  expect(fetched).toEqual([]);
  await app.button('Load image').click();
  await expect.poll(() => app.role('img', 'Logo').evaluate('return elements[0]?.naturalWidth')).toBe(128);
  await app.replies.role('link', 'Recipe').click();
  await expect.poll(opened).toEqual([`${origin}/recipe`]);
  await app.replies.role('link', 'Write').click();
  await expect.poll(opened).toEqual([`${origin}/recipe`, 'mailto:cook@example.com']);
  expect(await app.replies.role('link').texts()).toEqual(['Recipe', 'Write']);
  expect(fetched).toEqual(['/logo.png']);

  await app.replies.button('Copy as Markdown').click();
  await app.button('Copied').appears();
  await app.composer.click();
  await app.driver.press(Key.control, 'v');
  await expect.poll(() => app.composer.texts()).toEqual([text]);
  expect(await app.driver.execute('return refused')).toEqual([]);
});

test('a long chat is drawn a few pages at a time, and find reaches every page and branch', async () => {
  const machine = new Machine();
  await ScriptedModel.serve(machine);
  await importLongChat(machine, 300);
  const app = await App.open(machine);
  const drawn = () => app.conversation.css('article').evaluate<number>('return elements.length');
  const marked = app.conversation.css('[aria-current]');
  const markIsInView = () =>
    marked.evaluate(
      `const { left, top, height } = elements[0].getBoundingClientRect();
      return elements[0].contains(document.elementFromPoint(left + 20, top + height / 2))`,
    );
  await app.chat('Long').click();
  await app.conversation.shows('Answer 300.');
  expect(await drawn()).toBe(30);

  for (const first of [286, 271, 256, 241]) {
    const question = app.conversation.text(`Question ${first}`);
    const top = 'return Math.round(elements[0].getBoundingClientRect().top)';
    const before = await question.evaluate(`elements[0].scrollIntoView({ block: 'center' }); ${top}`);
    await app.conversation.shows(`Question ${first - 15}`);
    expect(await question.evaluate(top)).toBe(before);
  }
  expect(await drawn()).toBe(90);
  await app.button('Jump to the end').click();
  await app.conversation.shows('Answer 300.');

  await app.driver.press(Key.control, 'f');
  const find = app.role('search', 'This chat');
  await find.field('Find in this chat').fill('"zebra');
  await find.shows('No matches');
  await find.field('Find in this chat').fill('CAFE');
  await find.shows('3 messages');
  await app.driver.press(Key.enter);
  await find.shows('3 of 3');
  await marked.shows('Answer 150 at the Café');
  await expect.poll(markIsInView).toBe(true);
  await expect
    .poll(() =>
      app.driver.execute(
        'return [...CSS.highlights.get("match")].map((range) => range.startContainer.data.slice(range.startOffset, range.endOffset))',
      ),
    )
    .toEqual(['Café']);
  await find.button('Previous match').click();
  await marked.shows('Answer 3 at the Café');
  await expect.poll(markIsInView).toBe(true);
  await find.button('Previous match').click();
  await marked.shows(/A walrus at the café\.\s+2 \/ 2/);
  await find.field('Find in this chat').click();
  await app.driver.press(Key.enter);
  await marked.shows('Answer 3 at the Café');
  await app.driver.press(Key.escape);
  await find.disappears();
  await marked.disappears();

  await app.driver.press(Key.control, 'n');
  await app.driver.press(Key.control, 'k');
  await app.dialog.role('combobox').fill('walrus');
  await app.dialog.role('option', /A walrus/).click();
  await marked.shows('A walrus');
  await expect.poll(markIsInView).toBe(true);
});
