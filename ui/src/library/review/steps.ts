import type { JsonValue } from '../../api/bindings';
import { isObject } from '../../forms/schema';
import { Bell, Braces, Brain, GitBranch, Repeat, Wrench, type Icon } from '../../shared/icons';
import { revealUnseen } from './source';

/** A flow's step in words. Whatever the heading does not say is among the fields, so nothing is left out. */
interface StepWords {
  id: string;
  icon: Icon;
  heading: string;
  notes: string[];
  fields: [name: string, value: string][];
  code?: string;
  lists: { label: string; steps: JsonValue[] }[];
}

const DESTINATIONS = new Map([
  ['desktop', 'on the desktop'],
  ['library', 'in the latest results'],
]);

const spell = (value: JsonValue | undefined) =>
  revealUnseen(typeof value === 'string' ? value : JSON.stringify(value ?? null));

export function stepWords(step: JsonValue): StepWords {
  const {
    id,
    type,
    retry,
    optional,
    code,
    tool,
    args,
    over,
    limit,
    to,
    steps,
    then,
    else: otherwise,
    if: test,
    ...rest
  } = isObject(step) ? step : {};
  const condition = isObject(test) && test.op ? [test.left, test.op, test.right].map(spell).join(' ') : spell(test);
  const headings = new Map<JsonValue | undefined, [Icon, string]>([
    ['tool', [Wrench, `Call ${spell(tool)}`]],
    ['transform', [Braces, 'Work out a value']],
    ['loop', [Repeat, `For each of ${spell(over)}`]],
    ['branch', [GitBranch, `If ${condition}`]],
    ['notify', [Bell, `Notify ${DESTINATIONS.get(spell(to)) ?? 'in the chat'}`]],
    ['ask', [Brain, 'Ask the model']],
  ]);
  const [icon, heading] = headings.get(type) ?? [Braces, spell(type)];
  const given = isObject(args) ? Object.entries(args) : args ? Object.entries({ args }) : [];
  return {
    id: spell(id),
    icon,
    heading,
    notes: [
      typeof limit === 'number' && `at most ${limit}`,
      typeof retry === 'number' && retry > 0 && (retry === 1 ? 'retried once' : `retried up to ${retry} times`),
      optional === true && 'optional',
    ].filter((note) => note !== false),
    fields: [...given, ...Object.entries(rest)].map(([name, value]) => [spell(name), spell(value)]),
    code: typeof code === 'string' ? code : undefined,
    lists: Object.entries({ '': steps, Then: then, Otherwise: otherwise }).flatMap(([label, list]) =>
      Array.isArray(list) && list.length > 0 ? { label, steps: list } : [],
    ),
  };
}
