import type { Problem } from '../../api/bindings';

/** Input that the page refuses by itself, in the form of Rust's refusals. */
export class Invalid extends Error implements Problem {
  readonly code = 'invalid';

  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}
