import { expect, test } from 'vitest';
import { readyWindow } from '../harness/scene';

test('the harness notices uncaught errors, unhandled rejections and error notices that were not declared', async () => {
  const { model, app } = await readyWindow();
  const seen: string[] = [];
  const look = async () => {
    seen.push(...(await app.errors.take()));
    return seen;
  };
  await app.driver.execute(`dispatchEvent(new ErrorEvent('error', { error: new Error('thrown') }));
    dispatchEvent(new PromiseRejectionEvent('unhandledrejection', { promise: Promise.resolve(), reason: { code: 'busy' } }))`);
  await expect.poll(look).toEqual([expect.stringContaining('Error: thrown'), 'Uncaught: {"code":"busy"}']);

  app.expectError('was meant');
  const refusal = (error: string) => ({ status: 400, body: { error } });
  await model.script(refusal('this was meant'), refusal('this is a surprise'), { text: 'Fine' });
  await app.send('Hello');
  await app.role('alert').shows('was meant');
  await app.button('Retry').click();
  await app.role('alert').shows('a surprise');
  await app.button('Retry').click();
  await app.answered('Fine');
  expect(await app.errors.take()).toEqual([expect.stringMatching(/^Notice: .*a surprise/)]);
});
