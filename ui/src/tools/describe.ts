import type { ToolCall } from '../api/bindings';
import { descriptorOf } from '../api/descriptor';
import { isObject } from '../forms/schema';
import { count, valueText } from '../shared/text/format';
import { Plug, Wrench, type Icon } from '../shared/icons';

type Call = Pick<ToolCall, 'name' | 'server' | 'arguments'>;

/** Arguments that say what a call is about, the most telling first. */
const SUBJECT_NAMES = ['filename', 'query', 'city', 'expression', 'url', 'path'];

export function toolIcon(tool: { name: string; server: string | null }): Icon {
  return tool.server === null ? (descriptorOf(tool)?.icon ?? Wrench) : Plug;
}

export function callTitle(call: Pick<ToolCall, 'name' | 'server' | 'title'>): string {
  return descriptorOf(call)?.label ?? call.title;
}

/** The JavaScript that a call asks to run or to keep, and its other arguments. */
export function codeOf(call: Call): { code: string; rest: object } | undefined {
  const argument = descriptorOf(call)?.code;
  if (!argument || !isObject(call.arguments)) return undefined;
  const { [argument]: code, ...rest } = call.arguments;
  return typeof code === 'string' ? { code, rest } : undefined;
}

/** What follows the title on a call's line. */
export function lineSubject(call: Call): string {
  const names = descriptorOf(call)?.subject;
  if (!names) return callSubject(call.arguments);
  const values = new Map(argumentEntries(call.arguments));
  const code = codeOf(call)?.code.trim();
  const facts = [...names.map((name) => values.get(name)), code && count(code.split('\n').length, 'line')];
  return facts.filter(Boolean).join(' · ');
}

/** Each argument with its value as text. Arguments that are not an object come as one nameless entry. */
export function argumentEntries(args: unknown): [name: string, value: string][] {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) return [['', valueText(args)]];
  return Object.entries(args).map(([name, value]) => [name, valueText(value)]);
}

/** A few words that tell one call of a tool from another. */
export function callSubject(args: unknown): string {
  const values = new Map(argumentEntries(args));
  const telling = SUBJECT_NAMES.map((name) => values.get(name)).find(Boolean);
  const subject = telling ?? (values.size === 1 ? [...values.values()].join() : '');
  return subject.slice(0, 200).replace(/\s+/g, ' ');
}
