import type { JsonValue } from '../api/bindings';

export type JsonObject = Record<string, JsonValue>;
export type Scalar = 'string' | 'number' | 'integer';

export interface Option {
  value: JsonValue;
  title: string;
}

type Control =
  | { kind: 'text'; format: string }
  | { kind: 'number'; type: 'number' | 'integer' }
  | { kind: 'boolean' }
  | { kind: 'choice' | 'choices'; options: Option[] }
  | { kind: 'list'; type: Scalar }
  | { kind: 'json' };

/** One property of a schema, as a form asks for it. */
export interface FormField {
  name: string;
  label: string;
  hint: string;
  required: boolean;
  control: Control;
  initial: JsonValue | undefined;
}

const COMPOSITES = ['$ref', 'oneOf', 'anyOf', 'allOf'];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A schema comes from a server and may be anything, so what isn't understood is asked for as JSON. */
export function fieldsOf(schema: JsonValue): FormField[] {
  const { properties, required } = object(schema);
  return Object.entries(object(properties)).map(([name, whole]) => {
    const property = withoutNull(object(whole));
    const control = controlOf(property);
    return {
      name,
      label: words(property.title) || inWords(name),
      hint: [words(property.description), ...advice(property, control)].filter(Boolean).map(asSentence).join(' '),
      required: array(required).includes(name),
      control,
      initial: property.default ?? undefined,
    };
  });
}

/** Its properties alone don't say what it takes. */
export function isComposite(schema: JsonValue): boolean {
  return COMPOSITES.some((keyword) => keyword in object(schema));
}

function controlOf(schema: JsonObject): Control {
  const options = optionsOf(schema);
  if (options) return { kind: 'choice', options };
  const { type } = schema;
  if (isComposite(schema)) return { kind: 'json' };
  if (type === 'string') return { kind: 'text', format: words(schema.format) };
  if (type === 'number' || type === 'integer') return { kind: 'number', type };
  if (type === 'boolean') return { kind: 'boolean' };
  if (type !== 'array' || 'prefixItems' in schema) return { kind: 'json' };
  const item = controlOf(object(schema.items));
  if (item.kind === 'choice') return { kind: 'choices', options: item.options };
  if (item.kind === 'text') return { kind: 'list', type: 'string' };
  return item.kind === 'number' ? { kind: 'list', type: item.type } : { kind: 'json' };
}

function optionsOf(schema: JsonObject): Option[] | undefined {
  const titles = array(schema.enumNames);
  const branches = Array.isArray(schema.enum)
    ? schema.enum.map((value, index): JsonObject => ({ const: value, title: titles[index] ?? null }))
    : array(schema.oneOf ?? schema.anyOf).map(object);
  if (branches.length === 0 || !branches.every((branch) => 'const' in branch)) return undefined;
  return branches.map(({ const: value = null, title }) => ({
    value,
    title: words(title) || (typeof value === 'string' ? value : JSON.stringify(value)),
  }));
}

/** "This or null" is how many generators spell an optional property. */
function withoutNull(schema: JsonObject): JsonObject {
  const { anyOf, oneOf, ...rest } = schema;
  const branches = array(anyOf ?? oneOf).map(object);
  const [only, ...others] = branches.filter(({ type }) => type !== 'null');
  if (only && others.length === 0 && !('const' in only)) return { ...only, ...rest };
  const [type, ...otherTypes] = array(schema.type).filter((name) => name !== 'null');
  return type && otherTypes.length === 0 ? { ...schema, type } : schema;
}

function advice(schema: JsonObject, { kind }: Control): string[] {
  if (kind === 'number') return [range(schema.minimum, schema.maximum, '')];
  if (kind === 'text') return [range(schema.minLength, schema.maxLength, ' characters')];
  if (kind === 'choices') return [range(schema.minItems, schema.maxItems, ' of these')];
  if (kind === 'list') return ['One to a line.', range(schema.minItems, schema.maxItems, ' lines')];
  return kind === 'json' ? ['As JSON.'] : [];
}

function range(least: JsonValue | undefined, most: JsonValue | undefined, plural: string): string {
  const unit = (amount: number) => (amount === 1 ? plural.replace(/s$/, '') : plural);
  // Generators give an integer with no limit of its own that of its type.
  const [from, to] = [least, most].map((n) => (typeof n === 'number' && Math.abs(n) < 2 ** 31 - 1 ? n : undefined));
  if (from === undefined) return to === undefined ? '' : `At most ${to}${unit(to)}.`;
  return to === undefined ? `At least ${from}${unit(from)}.` : `From ${from} to ${to}${unit(to)}.`;
}

function asSentence(text: string): string {
  return /[\w)]$/.test(text) ? `${text}.` : text;
}

function inWords(name: string): string {
  const spaced = name.replace(/[_-]+/g, ' ').replace(/\B[A-Z](?=[a-z])/g, (first) => ` ${first.toLowerCase()}`);
  return spaced.trim().replace(/^./, (first) => first.toUpperCase()) || JSON.stringify(name);
}

function object(value: JsonValue | undefined): JsonObject {
  return isObject(value) ? value : {};
}

function array(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : [];
}

function words(value: JsonValue | undefined): string {
  return typeof value === 'string' ? value.trim() : '';
}
