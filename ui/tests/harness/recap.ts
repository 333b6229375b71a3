import type { Reporter } from 'vitest/node';

const LINES_OF_AN_ERROR = 8;

/** Ends a failed run with what failed and why, for whoever sees only the end of its log. */
export const recap: Reporter = {
  onTestRunEnd(modules) {
    for (const test of modules.flatMap(({ children }) => [...children.allTests('failed')])) {
      console.error(`FAILED: ${test.module.relativeModuleId} > ${test.fullName}`);
      for (const { message } of test.result().errors ?? []) {
        console.error(message.split('\n').slice(0, LINES_OF_AN_ERROR).join('\n'));
      }
    }
  },
};
