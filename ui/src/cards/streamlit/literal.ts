import type { JsonValue } from '../../api/bindings';

const PYTHON_TOKEN = /'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|True|False|None/g;
const PYTHON_ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8}|.)/g;
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function unescaped(text: string): string {
  return text.replace(PYTHON_ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code),
  );
}

function pythonAsJson(text: string): string {
  return text.replace(
    PYTHON_TOKEN,
    (token, single?: string, double?: string) => CONSTANTS[token] ?? JSON.stringify(unescaped(single ?? double ?? '')),
  );
}

/** Reads JSON, or a value as Python prints it. Anything else gives nothing. */
export function readLiteral(text: string): JsonValue | undefined {
  for (const asJson of [String, pythonAsJson]) {
    try {
      return JSON.parse(asJson(text)) as JsonValue;
    } catch {
      // It is not written that way.
    }
  }
  return undefined;
}
