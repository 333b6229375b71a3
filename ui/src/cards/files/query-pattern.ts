/** Only letters with a case: Chinese and Japanese put nothing between their words. */
const WITHIN_WORD = String.raw`[\p{Lu}\p{Ll}\p{N}]`;
/** A shorter word, such as "a", would mark the start of too many others. */
const MIN_PREFIX = 3;

/** Finds a query as it was typed, and each of its words. Splitting by it leaves those at the odd places. */
export function queryPattern(query: string): RegExp {
  const whole = query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const words = [...(query.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])]
    .sort((one, other) => other.length - one.length)
    .map((word) => `(?<!${WITHIN_WORD})${word}${word.length < MIN_PREFIX ? `(?!${WITHIN_WORD})` : ''}`);
  return new RegExp(`(${[whole || '(?!)', ...words].join('|')})`, 'iu');
}
