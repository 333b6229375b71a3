import type { JsonValue, Schedule, Script, ScriptKind } from '../api/bindings';
import { withLocalClock } from '../cards/wall-clock';
import { Radio, Workflow, Wrench, type Icon } from '../shared/icons';

export const KINDS: Record<ScriptKind, { title: string; icon: Icon }> = {
  tool: { title: 'Tool', icon: Wrench },
  handler: { title: 'Handler', icon: Radio },
  flow: { title: 'Flow', icon: Workflow },
};

/** Errand's own signals. Handlers can raise others. */
export const SIGNALS = new Map([
  ['user_message', 'Your message'],
  ['tool_call', 'A tool call'],
  ['tool_result', "A tool's result"],
  ['reply', 'A reply'],
]);

export function signalTitle(signal: string): string {
  return SIGNALS.get(signal) ?? `The signal “${signal}”`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function scheduleWords({ every, at }: Schedule): string {
  return `Every ${every === 'day' ? every : capitalised(every)} at ${withLocalClock(at)}`;
}

export function dateAndTime(timestamp: number): string {
  const date = new Date(timestamp);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(undefined, { year, month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
}

/** The schema of a script that names no input. */
export function schemaOf(script: Script): JsonValue {
  return script.input_schema ?? { type: 'object', properties: {} };
}
