// Finds in a text what Rust's index found, by the rules of `words.rs` and `search.rs` in the store.

/** The letters of scripts that go by character, since they put no spaces between words. */
const ALONE = String.raw`[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\uff66-\uff9f\p{sc=Han}\p{sc=Hangul}]`;
const WORD = new RegExp(
  [
    String.raw`${ALONE}[\u3099\u309a\uff9e\uff9f\u1160-\u11ff]*`,
    String.raw`[\p{L}\p{N}](?:(?!${ALONE})[\p{L}\p{N}\p{M}\u00ad\u2060\p{Join_Control}])*`,
    String.raw`[\p{P}\p{S}]`,
  ].join('|'),
  'gu',
);

/** In the other scripts, a mark is a letter of the word. */
const ACCENTS_AND_JOINERS = /(?=\p{M})[\u0300-\u06ff]|\p{Cf}/gu;

const TWINS = new Map(
  Object.entries({
    ss: 'ß',
    ae: 'æ',
    oe: 'œ',
    o: 'ø',
    l: 'ł',
    d: 'đð',
    i: 'ı',
    σ: 'ς',
    ی: 'يى',
    ک: 'ك',
    "'": '‘’',
    '"': '“”„',
    '-': '‐‒–—―−',
  }).flatMap(([plain, others]) => Array.from(others, (other) => [other, plain] as const)),
);

function fold(word: string): string {
  const bare = word.normalize('NFKD').toLowerCase().replace(ACCENTS_AND_JOINERS, '').normalize();
  return bare.replace(/[^ -~]/gu, (character) => TWINS.get(character) ?? character);
}

function words(text: string) {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    folded: fold(word),
    start: index,
    end: index + word.length,
  }));
}

/** Where the query's pieces are in a text. Each sign is a word, and only the last word may be unfinished. */
export function matchesIn(text: string, query: string): [start: number, end: number][] {
  const phrases = query
    .split(/\s+/)
    .map(words)
    .filter((phrase) => phrase.length > 0);
  const last = phrases.at(-1)?.at(-1);
  const open = last && Array.from(last.folded).length > 1 && !/\s$/.test(query) ? last : undefined;
  const found = words(text);
  return found.flatMap(({ start }, at) => {
    const phrase = phrases.find((phrase) =>
      phrase.every((wanted, offset) => {
        const word = found[at + offset]?.folded ?? '';
        return wanted === open ? word.startsWith(wanted.folded) : word === wanted.folded;
      }),
    );
    const end = phrase && found[at + phrase.length - 1]?.end;
    return end === undefined ? [] : [[start, end]];
  });
}
