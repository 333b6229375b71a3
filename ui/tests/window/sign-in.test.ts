import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { App } from '../harness/app';
import { Keychain } from '../harness/keychain';
import { Machine } from '../harness/machine';
import { ScriptedModel } from '../harness/model';
import { recordOpenings } from '../harness/opener';
import { protectedServer } from '../harness/servers';

/** How the test kit's tokens begin. */
const TOKENS = ['access-token-', 'refresh-token-'];

async function protectedMachine() {
  const machine = new Machine();
  const opened = recordOpenings(machine);
  machine.writeServers({ team: { url: await protectedServer(machine) } });

  /** Plays the browser, once it has been opened this many times. The page leads straight back to Errand. */
  async function visit(times: number) {
    await expect.poll(opened).toHaveLength(times);
    expect((await fetch(opened().at(-1) ?? '')).status).toBe(200);
  }
  return { machine, opened, visit, model: await ScriptedModel.serve(machine) };
}

test('a sign-in lasts over a restart, is kept in the keychain alone, and can be ended and asked for in a chat', async () => {
  const { machine, model, opened, visit } = await protectedMachine();
  await Keychain.start(machine);
  let app = await App.open(machine);
  const card = () => app.role('region', 'team');

  await app.openSettings('Servers');
  await card().text('Needs sign-in').appears();
  expect(opened()).toEqual([]);
  await card().button('Sign in').click();
  await expect.poll(opened).toHaveLength(1);
  await card().button('Cancel').click();
  await card().button('Sign in').appears();
  expect(await card().role('alert').texts()).toEqual([]);
  await card().button('Sign in').click();
  await card().shows('Waiting for you to sign in');
  await visit(2);
  await card().text('Ready').appears();
  await card().text('Signed in').appears();
  await card().role('status').disappears();
  await card().button('Details').click();
  await card().button('Log').click();
  await card().role('log').shows('tools/list');
  const page = await app.evaluate<string>('return document.body.innerHTML');
  expect(TOKENS.filter((token) => page.includes(token))).toEqual([]);
  await app.quit();
  expect(TOKENS.flatMap((token) => machine.filesContaining(token))).toEqual([]);

  app = await App.open(machine);
  await app.openSettings('Servers');
  await card()
    .button(/^\d+ tools/)
    .click();
  await card().button('Try it: Look').click();
  await app.dialog.button('Run').click();
  await app.dialog.role('group', 'Look').text('Done').appears();
  await app.dialog.button('Close').click();
  expect(opened()).toHaveLength(2);

  await app.choose('Sign out', 'team');
  await card().text('Signed in').disappears();
  await app.closeSettings();
  await model.script({ calls: [{ name: 'team__look', arguments: {} }] }, { text: 'I have looked.' });
  await app.send('Have a look');
  await app.approval.button('Allow once').click();
  await app.role('region', 'Question from team').button('Sign in').click();
  await visit(3);
  await app.answered('I have looked.');
  await app.call('Look').text('Done').appears();
});

test('with no keychain, a sign-in is said to last only until quit', async () => {
  const { machine, visit } = await protectedMachine();
  const app = await App.open(machine);
  const card = app.role('region', 'team');
  await app.openSettings('Servers');
  await card.button('Sign in').click();
  await visit(1);
  await card.text('Ready').appears();
  await card.role('status').shows('only until Errand quits');
  await app.quit();
  expect(TOKENS.flatMap((token) => machine.filesContaining(token))).toEqual([]);
});

test('a sign-in page with an unusual scheme is not opened', async () => {
  const server = createServer(({ url = '' }, response) => {
    const answer = (body: object) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (url.includes('oauth-protected-resource'))
      answer({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    else if (url.includes('oauth-authorization-server')) answer(metadata);
    else response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const metadata = {
    issuer: origin,
    authorization_endpoint: 'unusual://127.0.0.1/authorize',
    token_endpoint: `${origin}/token`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
  };
  const machine = new Machine();
  const opened = recordOpenings(machine);
  machine.writeServers({ team: { url: `${origin}/mcp`, oauth: { clientId: 'errand' } } });
  await ScriptedModel.serve(machine);
  const app = await App.open(machine);
  app.expectError('not at an https address');
  await app.openSettings('Servers');
  await app.role('region', 'team').button('Sign in').click();
  await app.role('region', 'team').role('alert').shows('its sign-in page is not at an https address');
  expect(opened()).toEqual([]);
});
