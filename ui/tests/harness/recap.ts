import type { Reporter } from 'vitest/node';

const LINES_OF_AN_ERROR = 8;

function print(what: string, errors: readonly { message: string }[] = []) {
  for (const { message } of errors) {
    console.error(`FAILED: ${what}\n${message.split('\n').slice(0, LINES_OF_AN_ERROR).join('\n')}`);
  }
}

/** Ends a failed run with what failed and why, for whoever sees only the end of its log. */
export const recap: Reporter = {
  onTestRunEnd(modules, unhandledErrors) {
    print('outside any test', unhandledErrors);
    for (const module of modules) {
      const file = module.relativeModuleId;
      print(file, module.errors());
      for (const suite of module.children.allSuites()) print(`${file} > ${suite.fullName}`, suite.errors());
      for (const test of module.children.allTests('failed')) print(`${file} > ${test.fullName}`, test.result().errors);
    }
  },
};
