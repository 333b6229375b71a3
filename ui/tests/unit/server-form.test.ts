import { expect, test } from 'vitest';
import type { ServerTransport } from '../../src/api/bindings';
import { toFields, toTransport } from '../../src/servers/form';

test('fields are read line by line, and a value may hold an equals sign', () => {
  const fields = { ...toFields(null), target: ' npx ', args: '-y\n\n My Folder \n', env: 'TOKEN = a=b\n', cwd: ' ' };
  expect(toTransport(fields, null)).toEqual({
    type: 'stdio',
    command: 'npx',
    args: ['-y', 'My Folder'],
    env: { TOKEN: 'a=b' },
    cwd: null,
  });
});

test('untouched fields keep what lines of text cannot express', () => {
  const original: ServerTransport = {
    type: 'stdio',
    command: 'sh',
    args: ['', 'a\nb'],
    env: { A: ' 1\n2' },
    cwd: null,
  };
  expect(toTransport({ ...toFields(original), target: 'bash' }, original)).toEqual({ ...original, command: 'bash' });
});

test('a URL takes headers, and keeps its type until it is changed', () => {
  const original: ServerTransport = {
    type: 'remote',
    url: 'https://a.test/sse',
    kind: 'sse',
    headers: { 'X-Time': '09:30' },
  };
  expect(toTransport(toFields(original), original)).toEqual(original);
  expect(toTransport({ ...toFields(original), target: 'https://a.test/mcp' }, original)).toMatchObject({ kind: null });
});

test('an OAuth client keeps what has no field, and goes when it is emptied', () => {
  const remote = { type: 'remote' as const, url: 'https://a.test/mcp', kind: null, headers: {} };
  const original = {
    ...remote,
    oauth: { clientId: 'old', clientSecret: '••••', scopes: ['read'], callbackPort: 8123 },
  };
  const edited = toTransport({ ...toFields(original), clientId: ' new ' }, original);
  expect(edited).toEqual({ ...remote, oauth: { ...original.oauth, clientId: 'new' } });
  expect(toTransport(toFields(remote), { ...remote, oauth: { clientId: 'old' } })).toEqual(remote);
});
