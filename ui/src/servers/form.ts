import type { ServerTransport } from '../api/bindings';

/** A server's command as the text of its fields. */
export interface CommandFields {
  command: string;
  args: string;
  env: string;
  cwd: string;
}

export function toFields(transport: ServerTransport | null): CommandFields {
  const variables = Object.entries(transport?.env ?? {}).map(([name, value]) => `${name}=${value}`);
  return {
    command: transport?.command ?? '',
    args: transport?.args.join('\n') ?? '',
    env: variables.join('\n'),
    cwd: transport?.cwd ?? '',
  };
}

/** An untouched field keeps its original value, which may hold blanks and line breaks that text can't tell apart. */
export function toTransport(fields: CommandFields, original: ServerTransport | null): ServerTransport {
  const before = toFields(original);
  return {
    type: 'stdio',
    command: fields.command.trim(),
    args: original && fields.args === before.args ? original.args : lines(fields.args),
    env: original && fields.env === before.env ? original.env : Object.fromEntries(lines(fields.env).map(variable)),
    cwd: fields.cwd.trim() || null,
  };
}

function lines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

function variable(line: string): [string, string] {
  const [name = '', ...value] = line.split('=');
  return [name.trim(), value.join('=').trim()];
}
