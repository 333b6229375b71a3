import { expect, test } from 'vitest';
import type { Part, Script, ToolCall } from '../../src/api/bindings';
import { fromForm, toForm } from '../../src/library/editor/form';
import { revealUnseen, tokenLines } from '../../src/library/review/source';
import { stepWords } from '../../src/library/review/steps';
import { failedStep } from '../../src/library/run/record';
import { sanitize } from '../../src/markdown/sanitize';
import { CallTree } from '../../src/tools/call-tree';

function call(id: string, parent: string | null): Part & ToolCall {
  const blank = { model_id: null, server: null, preview: null, result: null, duration_ms: null };
  return { type: 'tool_call', id, parent, round: 0, name: id, title: id, arguments: {}, state: 'done', ...blank };
}

test('parts go under their call at any depth, and one whose call is missing stays on top', () => {
  const [outer, other, inner, deep, orphan] = [
    call('a', null),
    call('b', null),
    call('c', 'a'),
    call('d', 'c'),
    call('e', 'x'),
  ];
  const told: Part = { type: 'script', event: 'notification', call: 'a', title: 'Hi', text: '' };
  const written: Part = { type: 'script', event: 'generation', call: 'a', name: null, lines: 1 };
  const parts = [outer, other, written, inner, deep, told, orphan];
  const tree = new CallTree(parts);
  expect(parts.filter((part) => !tree.isNested(part))).toEqual([outer, other, orphan]);
  expect(['a', 'b', 'c'].map((id) => tree.under(id))).toEqual([[inner, told], [], [deep]]);
});

test('code under review hides no character, and keeps its colours across lines', () => {
  expect(revealUnseen('a\u202eb // c\u2028d\re\n\tf')).toBe('a⟨U+202E⟩b // c⟨U+2028⟩d⟨U+000D⟩e\n\tf');
  expect(tokenLines(sanitize('<span class="note">/*\n\n*/</span>&lt;b&gt;'))).toEqual([
    [{ text: '/*', kind: 'note' }],
    [],
    [
      { text: '*/', kind: 'note' },
      { text: '<b>', kind: '' },
    ],
  ]);
});

test('a step in words leaves nothing out', () => {
  const write = { id: 'w', type: 'tool', tool: 'create_file', args: { code: 'x', id: 1 }, retry: 2, optional: true };
  expect(stepWords(write)).toMatchObject({
    heading: 'Call create_file',
    notes: ['retried up to 2 times', 'optional'],
    fields: [
      ['code', 'x'],
      ['id', '1'],
    ],
  });
  expect(
    stepWords({ id: 'b', type: 'branch', if: { left: '$.n', op: '>', right: 3 }, then: [], else: [write] }),
  ).toMatchObject({
    heading: 'If $.n > 3',
    lists: [{ label: 'Otherwise', steps: [write] }],
  });
});

test('the step that failed is the innermost, and not an optional one before it', () => {
  const steps = ['optional', 'loop', 'inner'].map((id) => ({ id, begun: 1, done: 0, error: 'No.' }));
  expect(failedStep({ logs: [], duration_ms: 1, cpu_ms: 1, peak_memory_bytes: 1, calls: 0, steps })).toBe('inner');
});

test.each<Script>([
  { kind: 'tool', name: 't', description: 'd', input_schema: { type: 'object' }, uses: ['a', 'b'], code: 'return 1' },
  { kind: 'handler', name: 'h', description: 'd', on: ['reply', 'entities'], code: 'return skip()' },
  {
    kind: 'flow',
    name: 'f',
    description: 'd',
    steps: [{ id: 's' }],
    output: '$.steps.s',
    schedule: { every: 'friday', at: '17:30', args: { n: 1 } },
  },
])('the editor gives a $kind back as it got it', (script) => {
  expect(fromForm(toForm(script))).toMatchObject(script);
});

test('the editor names the field whose JSON is wrong', () => {
  const form = toForm({ kind: 'flow', name: 'f', description: 'd' });
  expect(() => fromForm({ ...form, steps: '[{' })).toThrow('“Steps” is not valid JSON.');
});
