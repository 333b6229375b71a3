import type { JsonValue, Script, ScriptKind } from '../../api/bindings';
import { Invalid } from '../../shared/feedback/invalid';
import { SIGNALS } from '../words';

/** A script as it is typed. Rust judges all but the syntax of its JSON. */
export interface ScriptForm {
  kind: ScriptKind;
  name: string;
  description: string;
  inputSchema: string;
  uses: string;
  /** Errand's own signals, and those that handlers raise. */
  signals: string[];
  otherSignals: string;
  code: string;
  steps: string;
  output: string;
  /** Empty for no schedule. */
  every: string;
  at: string;
  scheduleArgs: string;
}

const jsonText = (value: JsonValue | undefined) => (value === undefined ? '' : JSON.stringify(value, null, 2));
const names = (text: string) =>
  text
    .split(/[,\n]/)
    .map((name) => name.trim())
    .filter(Boolean);

export function toForm(script: Script): ScriptForm {
  const { kind, name, description, uses = [], on = [], code = '', schedule } = script;
  return {
    kind,
    name,
    description,
    inputSchema: jsonText(script.input_schema),
    uses: uses.join(', '),
    signals: on.filter((signal) => SIGNALS.has(signal)),
    otherSignals: on.filter((signal) => !SIGNALS.has(signal)).join(', '),
    code,
    steps: jsonText(script.steps),
    output: jsonText(script.output),
    every: schedule?.every.toLowerCase() ?? '',
    at: schedule?.at ?? '08:00',
    scheduleArgs: jsonText(schedule?.args),
  };
}

/** Throws a `Problem` that names the field whose JSON is wrong. Rust takes a null as left out. */
export function fromForm(form: ScriptForm): JsonValue {
  const { kind, every, at, code } = form;
  const common = { kind, name: form.name.trim(), description: form.description.trim() };
  if (kind === 'handler') return { ...common, on: [...form.signals, ...names(form.otherSignals)], code };
  const input_schema = parse('Input schema', form.inputSchema);
  if (kind === 'tool') return { ...common, input_schema, uses: names(form.uses), code };
  return {
    ...common,
    input_schema,
    steps: parse('Steps', form.steps),
    output: parse('What it returns', form.output),
    schedule: every ? { every, at: at.trim(), args: parse('Input of scheduled runs', form.scheduleArgs) ?? {} } : null,
  };
}

function parse(field: string, text: string): JsonValue {
  try {
    return text.trim() ? (JSON.parse(text) as JsonValue) : null;
  } catch (error) {
    throw new Invalid(`“${field}” is not valid JSON.`, error instanceof Error ? error.message : 'Correct it.');
  }
}
