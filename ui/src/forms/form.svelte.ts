import type { JsonValue } from '../api/bindings';
import { readEntry, toEntry, type Entry, type Reading } from './entries';
import { fieldsOf, type FormField, type JsonObject } from './schema';

export interface Row {
  field: FormField;
  entry: Entry;
  fault?: string;
}

/** What has been entered for the properties of a JSON Schema. */
export class SchemaForm {
  readonly rows: Row[];
  /** Goes up whenever faults are found, so that the view can lead to the first. */
  refusals = $state(0);

  readonly #allowsEmptyText: boolean;
  #used: Entry[] = [];

  /** `allowsEmptyText`: a required text may be empty, as a tool's arguments often may. */
  constructor(schema: JsonValue, { allowsEmptyText = false } = {}) {
    this.#allowsEmptyText = allowsEmptyText;
    this.rows = $state(fieldsOf(schema).map((field) => ({ field, entry: toEntry(field, field.initial) })));
    this.markUsed();
  }

  /** Something has been entered since the start, or since `markUsed`. */
  get isTouched(): boolean {
    return this.rows.some(({ entry }, index) => entry !== this.#used[index]);
  }

  markUsed(): void {
    this.#used = this.rows.map(({ entry }) => entry);
  }

  /** The values that can be read so far. */
  get draft(): JsonObject {
    return Object.fromEntries(
      this.rows.flatMap(({ field, entry }) => {
        const reading = this.#read(field, entry);
        return 'value' in reading && reading.value !== undefined ? [[field.name, reading.value]] : [];
      }),
    );
  }

  /** All the values, or none after marking the rows at fault. */
  read(): JsonObject | undefined {
    for (const row of this.rows) {
      const reading = this.#read(row.field, row.entry);
      row.fault = 'fault' in reading ? reading.fault : undefined;
    }
    if (this.rows.every(({ fault }) => !fault)) return this.draft;
    this.refusals += 1;
    return undefined;
  }

  enter(row: Row, entry: Entry): void {
    row.entry = entry;
    row.fault = undefined;
  }

  #read(field: FormField, entry: Entry): Reading {
    const isEmptyText = entry === '' && field.required && field.control.kind === 'text';
    return isEmptyText && this.#allowsEmptyText ? { value: '' } : readEntry(field, entry);
  }
}
