import type { Keep } from '../api/bindings';
import { toProblem } from '../api/client';

/** Where a dialog's secrets go: to the keychain, or to memory if that has refused and the user says so. */
export class Keeping {
  keychainRefused = $state(false);
  untilQuit = $state(false);

  async store<T>(save: (keep: Keep) => Promise<T>): Promise<T> {
    try {
      return await save(this.untilQuit ? 'until_quit' : 'keychain');
    } catch (error) {
      this.keychainRefused ||= toProblem(error).code === 'keychain';
      throw error;
    }
  }

  readonly hold = (untilQuit: boolean): void => {
    this.untilQuit = untilQuit;
  };
}
