import type { JsonValue } from '../../api/bindings';

const text = (sample: string) => ({ type: 'string', default: sample });
const call = {
  name: { ...text('create_file'), title: 'Tool' },
  arguments: { type: 'object', default: { path: 'notes.md', content: 'Milk and bread' } },
};

const SAMPLES = new Map<string, JsonValue>([
  ['user_message', { text: text('Pay $120 by 2027-03-01.') }],
  ['reply', { text: text('Here is what I found.') }],
  ['tool_call', call],
  [
    'tool_result',
    {
      ...call,
      text: text('Created notes.md.'),
      value: { type: 'object', default: {} },
      is_error: { type: 'boolean', title: 'The call failed', default: false },
    },
  ],
]);

/** A form for a made-up signal, already filled in. */
export function sampleSchema(signal: string): JsonValue {
  return { type: 'object', properties: SAMPLES.get(signal) ?? { data: { default: {} } } };
}
