import type { Part } from '../api/bindings';

type Twig = Extract<Part, { type: 'tool_call' | 'script' }>;

/** Which parts of a reply belong under which call. Rust lists them flat, in the order in which they happened. */
export class CallTree {
  readonly #children = new Map<string, Twig[]>();
  readonly #nested = new Set<Part>();

  constructor(parts: Part[]) {
    for (const part of parts) {
      if (part.type !== 'tool_call' && part.type !== 'script') continue;
      const owner = part.type === 'tool_call' ? part.parent : part.call;
      const siblings = owner === null ? undefined : this.#children.get(owner);
      if (siblings) this.#nested.add(part);
      // A call's own line tells how much was written and how its run went.
      if (part.type === 'tool_call' || (part.event !== 'generation' && part.event !== 'execution'))
        siblings?.push(part);
      if (part.type === 'tool_call') this.#children.set(part.id, []);
    }
  }

  isNested(part: Part): boolean {
    return this.#nested.has(part);
  }

  under(call: string): Twig[] {
    return this.#children.get(call) ?? [];
  }
}
