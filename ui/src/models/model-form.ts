import type { ModelSettings } from '../api/bindings';
import { Invalid } from '../shared/feedback/invalid';

/** A model's settings as they are typed. An empty field leaves the matter to the server. */
export interface ModelForm {
  thinking: boolean | null;
  temperature: string;
  outputLimit: string;
  contextSize: string;
  extra: string;
}

export function toForm({ thinking, temperature, output_limit, context_size, extra }: ModelSettings): ModelForm {
  return {
    thinking,
    temperature: String(temperature ?? ''),
    outputLimit: String(output_limit ?? ''),
    contextSize: String(context_size ?? ''),
    extra: Object.keys(extra).length > 0 ? JSON.stringify(extra, null, 2) : '',
  };
}

/** Throws for what can't be read. Whether a value makes sense is for Rust to say. */
export function toSettings(form: ModelForm): ModelSettings {
  return {
    thinking: form.thinking,
    temperature: readTemperature(form.temperature),
    output_limit: readTokens(form.outputLimit, 'The output limit'),
    context_size: readTokens(form.contextSize, 'The context size'),
    extra: readFields(form.extra),
  };
}

function readTemperature(text: string): number | null {
  if (text.trim() === '') return null;
  const value = Number(text.replace(',', '.'));
  if (Number.isFinite(value)) return value;
  throw new Invalid('The temperature is not a number.', 'Type one such as 0.7, or leave it empty.');
}

function readTokens(text: string, subject: string): number | null {
  if (text.trim() === '') return null;
  const digits = text.trim().replace(/[\s,.](?=\d{3}\b)/g, '');
  if (/^\d{1,15}$/.test(digits)) return Number(digits);
  throw new Invalid(`${subject} is not a whole number.`, 'Type one such as 8192, or leave it empty.');
}

function readFields(text: string): ModelSettings['extra'] {
  const fix = 'Write them like {"top_p": 0.9}, or leave them empty.';
  let fields: unknown;
  try {
    fields = JSON.parse(text.trim() || '{}');
  } catch {
    throw new Invalid('The extra fields are not valid JSON.', fix);
  }
  if (typeof fields === 'object' && fields !== null && !Array.isArray(fields)) return fields as ModelSettings['extra'];
  throw new Invalid('The extra fields are not a JSON object.', fix);
}
