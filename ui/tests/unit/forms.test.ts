import { fireEvent, render, screen } from '@testing-library/svelte';
import { expect, test, vi } from 'vitest';
import type { JsonValue } from '../../src/api/bindings';
import { splitAddress } from '../../src/approval/address';
import InputPrompt from '../../src/approval/InputPrompt.svelte';
import { SchemaForm } from '../../src/forms/form.svelte';
import { fieldsOf, type JsonObject } from '../../src/forms/schema';

function enter(property: JsonValue, entry: string, required = false) {
  const form = new SchemaForm({ properties: { it: property }, required: required ? ['it'] : [] });
  form.rows.forEach((row) => form.enter(row, entry));
  return form.read() ?? form.rows[0]?.fault;
}

test.each<[JsonValue, string]>([
  [{ type: ['string', 'null'] }, 'text'],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, 'number'],
  [{ type: 'string', oneOf: [{ const: 'a', title: 'A' }] }, 'choice'],
  [{ type: 'array', items: { anyOf: [{ const: 'a' }, { const: 'b' }] } }, 'choices'],
  [{ type: 'array', items: { type: 'number' } }, 'list'],
  [{ type: 'array', items: { type: 'object' } }, 'json'],
  [{ type: ['string', 'number'] }, 'json'],
  [{ anyOf: [{ $ref: '#/$defs/a' }, { type: 'null' }] }, 'json'],
  [{ enum: 7, oneOf: 'odd' }, 'json'],
  [true, 'json'],
])('%j is asked for as %s', (property, kind) => {
  expect(fieldsOf({ properties: { it: property } })[0]?.control.kind).toBe(kind);
});

test('a field is named in words, and tells its limits', () => {
  const maxResults = { type: 'integer', description: 'How many.', minimum: 1, maximum: Number.MAX_SAFE_INTEGER };
  expect(fieldsOf({ properties: { maxResults } })).toMatchObject([
    { label: 'Max results', hint: 'How many. At least 1.' },
  ]);
});

test('an untouched form gives its defaults with their types, and nothing else', () => {
  const properties: Record<string, JsonObject> = {
    text: { type: 'string', default: 'a\nb' },
    zero: { type: 'number', default: 0 },
    off: { type: 'boolean', default: false },
    level: { enum: ['1', 1], default: 1 },
    tags: { type: 'array', items: { enum: ['a', 'b', 'c'] }, default: ['a', 'c'] },
    sizes: { type: 'array', items: { type: 'integer' }, default: [1, 2] },
    when: { type: 'string', format: 'date-time', default: '2026-03-01T09:30:00.000Z' },
    nested: { type: 'object', default: { a: [null] } },
  };
  const form = new SchemaForm({ properties: { ...properties, box: { type: 'boolean' }, note: { type: 'string' } } });
  expect(form.read()).toEqual(Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, one.default])));
});

test('what is typed becomes a value, or a fault', () => {
  const integers = { type: 'array', items: { type: 'integer' } };
  expect(enter(integers, ' 1\n\n-2 ')).toEqual({ it: [1, -2] });
  expect(enter(integers, '1\n2.5')).toBe('“2.5” is not a whole number.');
  expect(enter({ ...integers, default: [1] }, '')).toEqual({ it: [] });
  expect(enter({ type: 'integer' }, '9007199254740993')).toBe('This number is too large.');
  expect(enter({ type: 'number' }, ' ', true)).toBe('Fill this in.');
  expect(enter({ type: 'boolean' }, '', true)).toEqual({ it: false });
  expect(enter({}, 'null')).toEqual({ it: null });
});

function ask(schema: JsonValue) {
  const onanswer = vi.fn(() => Promise.resolve());
  render(InputPrompt, {
    id: crypto.randomUUID(),
    request: { server: 'diner', message: 'Well?', mode: 'form', schema },
    onanswer,
  });
  return onanswer;
}

test('options are shown by their titles and sent as their values', async () => {
  const items = {
    anyOf: [
      { const: 'r', title: 'Red' },
      { const: 'g', title: 'Green' },
      { const: 'b', title: 'Blue' },
    ],
  };
  const onanswer = ask({ properties: { colours: { type: 'array', items, default: ['r', 'g'] } } });
  await fireEvent.click(screen.getByRole('checkbox', { name: 'Red' }));
  await fireEvent.click(screen.getByRole('checkbox', { name: 'Blue' }));
  await fireEvent.click(screen.getByRole('button', { name: 'Send' }));
  expect(onanswer).toHaveBeenCalledExactlyOnceWith({ action: 'accept', values: { colours: ['g', 'b'] } });
});

test('a form with nothing to fill in only continues', async () => {
  const onanswer = ask({ type: 'object', properties: {} });
  await fireEvent.click(screen.getByRole('button', { name: 'Continue' }));
  expect(onanswer).toHaveBeenCalledExactlyOnceWith({ action: 'accept', values: {} });
});

test("nothing can pass for a link's host", () => {
  expect(splitAddress('https://bank.test:a@b@other.test/@bank.test')).toEqual({
    before: 'https://bank.test:a%40b@',
    host: 'other.test',
    after: '/@bank.test',
  });
  expect(splitAddress('https://b\u0430nk.test').host).toMatch(/^xn--/);
  expect(splitAddress('no address')).toEqual({ before: 'no address', host: '', after: '' });
});

test("a tool's required text may be empty, and its optional text is then left out", () => {
  const schema = { properties: { extension: { type: 'string' }, note: { type: 'string' } }, required: ['extension'] };
  expect(new SchemaForm(schema, { allowsEmptyText: true }).read()).toEqual({ extension: '' });
  expect(new SchemaForm(schema).read()).toBeUndefined();
});

test("an IME's Enter doesn't submit a form from a text field", async () => {
  const onanswer = vi.fn(() => Promise.resolve());
  const schema = { properties: { city: { type: 'string' } } };
  render(InputPrompt, { id: 'trip', request: { mode: 'form', server: 'trips', message: '', schema }, onanswer });
  await fireEvent.keyDown(screen.getByLabelText('City'), { key: 'Enter', keyCode: 229 });
  expect(onanswer).not.toHaveBeenCalled();
  await fireEvent.keyDown(screen.getByLabelText('City'), { key: 'Enter', keyCode: 13 });
  expect(onanswer).toHaveBeenCalledOnce();
});
