import type { OAuthClient, ServerTransport } from '../api/bindings';

/** How to reach a server, as the text of its fields. */
interface TransportFields {
  /** A command, or a URL. */
  target: string;
  args: string;
  env: string;
  cwd: string;
  headers: string;
  clientId: string;
  clientSecret: string;
}

type Pairs = Record<string, string>;

function isUrl(target: string): boolean {
  return /^https?:\/\//.test(target.trim());
}

/** The URL, or the command with its arguments. */
export function summary(transport: ServerTransport): string {
  return transport.type === 'remote' ? transport.url : [transport.command, ...transport.args].join(' ');
}

export function toFields(transport: ServerTransport | null): TransportFields {
  const empty = { target: '', args: '', env: '', cwd: '', headers: '', clientId: '', clientSecret: '' };
  if (!transport) return empty;
  if (transport.type === 'remote') {
    const { clientId = '', clientSecret = '' } = transport.oauth ?? {};
    return { ...empty, target: transport.url, headers: text(transport.headers, ': '), clientId, clientSecret };
  }
  const { command, args, env, cwd } = transport;
  return { ...empty, target: command, args: args.join('\n'), env: text(env, '='), cwd: cwd ?? '' };
}

/** A URL that is wholly a reference or a hidden secret doesn't look like one, so a target that starts as before keeps its kind. */
export function isRemote(fields: TransportFields, original: ServerTransport | null): boolean {
  return isUrl(fields.target) || (original?.type === 'remote' && fields.target.startsWith(original.url));
}

/** An untouched field keeps its original value, which may hold blanks and line breaks that text can't tell apart. */
export function toTransport(fields: TransportFields, original: ServerTransport | null): ServerTransport {
  const target = fields.target.trim();
  if (isRemote(fields, original)) {
    const old = original?.type === 'remote' ? original : null;
    const kind = target === old?.url ? old.kind : null;
    return {
      type: 'remote',
      url: target,
      kind,
      headers: pairs(fields.headers, ':'),
      oauth: toClient(fields, old?.oauth),
    };
  }
  const [old, before] = [original?.type === 'stdio' ? original : null, toFields(original)];
  return {
    type: 'stdio',
    command: target,
    args: old && fields.args === before.args ? old.args : lines(fields.args),
    env: old && fields.env === before.env ? old.env : pairs(fields.env, '='),
    cwd: fields.cwd.trim() || null,
  };
}

/** What the form has no field for stays as it came. */
function toClient({ clientId, clientSecret }: TransportFields, original?: OAuthClient | null): OAuthClient | undefined {
  const client = {
    ...original,
    clientId: clientId.trim() || undefined,
    clientSecret: clientSecret.trim() || undefined,
  };
  return Object.values(client).some((value) => value !== undefined) ? client : undefined;
}

function lines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

function text(values: Pairs, separator: string): string {
  return Object.entries(values)
    .map((pair) => pair.join(separator))
    .join('\n');
}

function pairs(text: string, separator: string): Pairs {
  return Object.fromEntries(
    lines(text).map((line) => {
      const [name = '', ...value] = line.split(separator);
      return [name.trim(), value.join(separator).trim()];
    }),
  );
}
