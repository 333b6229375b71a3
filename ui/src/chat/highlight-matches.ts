const NAME = 'match';
/** A letter of a script that puts spaces between its words. */
const IN_WORD = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Hebrew}\d]/u;

function fold(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/** Where the query's words are in a text, whatever their case and accents. */
export function matchesIn(text: string, query: string): [start: number, end: number][] {
  let folded = '';
  const origins: number[] = [];
  let offset = 0;
  for (const character of text) {
    const plain = character < '\x80' ? character.toLowerCase() : fold(character);
    folded += plain;
    while (origins.length < folded.length) origins.push(offset);
    offset += character.length;
  }
  const matches: [number, number][] = [];
  const words = [...(fold(query).match(/[\p{L}\p{N}]+/gu) ?? [])];
  const splitsWord = (at: number) => IN_WORD.test(folded.charAt(at - 1)) && IN_WORD.test(folded.charAt(at));
  for (const word of new Set(words)) {
    // As in the index, only the last word may be unfinished.
    const mayGoOn = word === words.at(-1) && word.length > 1;
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) {
      if (splitsWord(at) || (!mayGoOn && splitsWord(at + word.length))) continue;
      matches.push([origins[at] ?? 0, origins[at + word.length] ?? text.length]);
    }
  }
  return matches.sort(([a], [b]) => a - b);
}

export function matchRanges(root: Element, query: string): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest('footer, .katex-mathml, [aria-hidden="true"]')) continue;
    for (const [start, end] of matchesIn(node.nodeValue ?? '', query)) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Colours the matches without touching the nodes, until the returned function is called. Older WebKits can't. */
export function highlightMatches(root: Element, query: string): (() => void) | undefined {
  if (!query || !('highlights' in CSS)) return undefined;
  const byMessage = new WeakMap<Element, Range[]>();

  function paint(changes: MutationRecord[] = []) {
    const highlight = new Highlight();
    for (const message of root.querySelectorAll('[data-message]')) {
      const isStale = changes.some(({ target }) => message.contains(target));
      const ranges = (isStale ? undefined : byMessage.get(message)) ?? matchRanges(message, query);
      byMessage.set(message, ranges);
      ranges.forEach((range) => highlight.add(range));
    }
    CSS.highlights.set(NAME, highlight);
  }

  const observer = new MutationObserver(paint);
  observer.observe(root, { subtree: true, childList: true, characterData: true });
  paint();
  return () => {
    observer.disconnect();
    CSS.highlights.delete(NAME);
  };
}
