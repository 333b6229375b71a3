import type { SlashCommand } from '../api/bindings';

/** Which slash commands fit what has been typed, and which of them the keyboard is on. */
export class Completion {
  readonly #draft: () => string;
  readonly #commands: () => SlashCommand[];

  /** Both are remembered with their draft, so that typing resets them. */
  #moved = $state({ draft: '', index: 0 });
  #dismissed = $state<string>();

  constructor(draft: () => string, commands: () => SlashCommand[]) {
    this.#draft = draft;
    this.#commands = commands;
  }

  get offered(): SlashCommand[] {
    const draft = this.#draft();
    if (!draft.startsWith('/') || draft === this.#dismissed) return [];
    return this.#commands().filter(({ name }) => `/${name}`.startsWith(draft.toLowerCase()));
  }

  get active(): SlashCommand | undefined {
    return this.offered[this.#index];
  }

  /** What should follow a command that has just been completed. */
  get usage(): string | undefined {
    return this.#commands().find(({ name }) => this.#draft() === `/${name} `)?.usage;
  }

  get #index(): number {
    return this.#moved.draft === this.#draft() ? this.#moved.index : 0;
  }

  move(steps: number): void {
    const { length } = this.offered;
    this.#moved = { draft: this.#draft(), index: (this.#index + steps + length) % length };
  }

  dismiss(): void {
    this.#dismissed = this.#draft();
  }

  resume(): void {
    this.#dismissed = undefined;
  }
}
