import type { JsonValue } from '../api/bindings';
import { SchemaForm } from '../forms/form.svelte';
import { isComposite, type JsonObject } from '../forms/schema';
import { trackUnsaved } from '../shared/unsaved/unsaved.svelte';

/* eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it */
const inputs = new Map<string, TrialInput>();
trackUnsaved(() => [...inputs.values()].flatMap(({ name, isTouched }) => (isTouched ? `Arguments for ${name}` : [])));

/** The arguments of a trial, in a form or as JSON. */
export class TrialInput {
  readonly form: SchemaForm;
  readonly needsJson: boolean;
  asJson: boolean;
  json = $state('{}');
  /** The form's values when they were last copied to the editor, whose edits stay until these change. */
  #copied = '{}';
  #usedJson = '{}';

  private constructor(
    readonly name: string,
    schema: JsonValue,
    private readonly fixed?: JsonObject,
  ) {
    this.form = new SchemaForm(schema, { allowsEmptyText: true });
    this.needsJson = this.form.rows.length === 0 && isComposite(schema);
    this.asJson = $state(this.needsJson);
  }

  /** Goes on with arguments that were typed for the same tool and never run, if there are any. */
  static for(name: string, schema: JsonValue, fixed?: JsonObject): TrialInput {
    const key = JSON.stringify([name, schema, fixed]);
    const earlier = inputs.get(key);
    const input = earlier?.isTouched ? earlier : new TrialInput(name, schema, fixed);
    inputs.set(key, input);
    return input;
  }

  get isTouched(): boolean {
    return this.form.isTouched || (this.json !== this.#usedJson && this.json !== this.#copied);
  }

  readonly switchEditor = (): void => {
    const draft = JSON.stringify({ ...this.fixed, ...this.form.draft }, null, 2);
    if (draft !== this.#copied) this.json = this.#copied = draft;
    this.asJson = !this.asJson;
  };

  /** The arguments as JSON, or none if the form has faults. */
  take(): string | undefined {
    const values = this.asJson ? {} : this.form.read();
    if (!values) return undefined;
    this.form.markUsed();
    this.#usedJson = this.json;
    return this.asJson ? this.json : JSON.stringify({ ...this.fixed, ...values });
  }
}
