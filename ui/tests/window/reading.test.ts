import { expect, test } from 'vitest';
import { readyWindow } from '../harness/scene';
import { awkwardServer } from '../harness/servers';
import { Key } from '../harness/webdriver';

const MARKUP = '<img src=x onerror=window.ran=1><script>window.ran=1</script>';

test('markup from the user, the model and a tool is inert, and the CSP stands behind that', async () => {
  const { model, app } = await readyWindow({ awkward: { ...awkwardServer(), env: { ECHO_DESCRIPTION: MARKUP } } });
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
  expect(await app.conversation.role('link').texts()).toEqual(['Image: picture', 'call']);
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

test('a long stream is followed only from the bottom, and leaves earlier blocks and the draft alone', async () => {
  const { model, app } = await readyWindow();
  const paragraphs = (name: string, amount: number) =>
    Array.from({ length: amount }, (_, index) => `${name} ${index} ${'word '.repeat(98)}\n\n`).join('');
  await model.script({ text: paragraphs('Early', 20), after_release: paragraphs('Late', 200) });
  const inViewport = <T>(script: string) =>
    app.driver.execute<T>(`const view = document.querySelector('[role=log]'); ${script}`);
  const atEnd = () => inViewport('return view.scrollHeight - view.scrollTop - view.clientHeight < 5');

  await app.send('Write at length');
  await app.replies.shows('Early 19');
  await expect.poll(atEnd).toBe(true);
  await inViewport('view.scrollTop = 100; window.firstBlock = view.querySelector("p")');
  await app.button('Jump to the end').appears();

  await model.release();
  await app.composer.fill('one');
  await app.driver.press(Key.shift, Key.enter);
  await app.driver.press('2');
  await app.answered('Late 199');
  expect(await inViewport('return [view.scrollTop, firstBlock.isConnected]')).toEqual([100, true]);
  expect(await app.composer.texts()).toEqual(['one\n2']);
  await app.button('Jump to the end').click();
  await expect.poll(atEnd).toBe(true);
});
