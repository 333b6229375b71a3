import type { JsonValue } from '../api/bindings';
import type { FormField, Option, Scalar } from './schema';

/**
 * What a control holds is text, and is empty while nothing is given: `true` or `false` for a box, and the
 * positions of the chosen options, with commas between, for a choice.
 */
export type Entry = string;

export type Reading = { value: JsonValue | undefined } | { fault: string };

export function toEntry({ control }: FormField, value: JsonValue | undefined): Entry {
  if (value === undefined) return '';
  const items = Array.isArray(value) ? value : [value];
  switch (control.kind) {
    case 'json':
      return JSON.stringify(value, null, 2);
    case 'choice':
      return positions(control.options, [value]);
    case 'choices':
      return positions(control.options, items);
    case 'list':
      return items.map(asText).join('\n');
    default:
      return control.kind === 'text' && control.format === 'date-time' ? localTime(asText(value)) : asText(value);
  }
}

/** Only turns text into values. Whether they fit the schema is for Rust to say. */
export function readEntry(field: FormField, entry: Entry): Reading {
  const { control } = field;
  if ((control.kind === 'text' ? entry : entry.trim()) === '') return readNothing(field);
  switch (control.kind) {
    case 'text':
      return { value: control.format === 'date-time' ? new Date(entry).toISOString() : entry };
    case 'number':
      return readScalar(control.type, entry);
    case 'boolean':
      return { value: entry === 'true' };
    case 'choice':
      return { value: control.options[Number(entry)]?.value };
    case 'choices':
      return { value: control.options.filter((_, index) => isChosen(entry, index)).map(({ value }) => value) };
    case 'list':
      return readList(control.type, entry);
    case 'json':
      return readJson(entry);
  }
}

export function isChosen(entry: Entry, position: number): boolean {
  return entry.split(',').includes(String(position));
}

function readJson(text: string): Reading {
  try {
    return { value: JSON.parse(text) as JsonValue };
  } catch {
    return { fault: 'This is not valid JSON. Text goes in double quotes.' };
  }
}

function readNothing({ control: { kind }, required, initial }: FormField): Reading {
  if (kind === 'boolean' && required) return { value: false };
  // Left out, a list that the user has emptied would get its default back.
  if ((kind === 'choices' || kind === 'list') && (required || initial !== undefined)) return { value: [] };
  return required ? { fault: kind === 'choice' ? 'Choose one.' : 'Fill this in.' } : { value: undefined };
}

function readScalar(type: Scalar, text: string): { value: JsonValue } | { fault: string } {
  if (type === 'string') return { value: text };
  const value = Number(text);
  if (!Number.isFinite(value)) return { fault: `“${text.trim()}” is not a number.` };
  if (type === 'number' || Number.isSafeInteger(value)) return { value };
  return { fault: Number.isInteger(value) ? 'This number is too large.' : `“${text.trim()}” is not a whole number.` };
}

function readList(type: Scalar, text: string): Reading {
  const items = text.split('\n').flatMap((line) => (line.trim() ? readScalar(type, line.trim()) : []));
  return (
    items.find((item) => 'fault' in item) ?? { value: items.flatMap((item) => ('value' in item ? [item.value] : [])) }
  );
}

function positions(options: Option[], chosen: JsonValue[]): Entry {
  const wanted = chosen.map((value) => JSON.stringify(value));
  return options.flatMap(({ value }, index) => (wanted.includes(JSON.stringify(value)) ? index : [])).join();
}

function localTime(text: string): string {
  const time = new Date(text);
  if (Number.isNaN(time.getTime())) return '';
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

function asText(value: JsonValue): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
