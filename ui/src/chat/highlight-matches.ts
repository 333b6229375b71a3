import { matchesIn } from '../search/matches';

const NAME = 'match';

/** A match may run through these, as it does through the colours of code. */
const INLINE = 'a, code, em, s, span, strong';

/** Text nodes that are read as one text, each with its place in that. */
type Run = { node: Text; from: number }[];

export function matchRanges(root: Element, query: string): Range[] {
  return runsIn(root).flatMap((run) =>
    matchesIn(run.map(({ node }) => node.data).join(''), query).flatMap(([start, end]) => {
      const [first, last] = [run.findLast(({ from }) => from <= start), run.findLast(({ from }) => from < end)];
      if (!first || !last) return [];
      const range = new Range();
      range.setStart(first.node, start - first.from);
      range.setEnd(last.node, end - last.from);
      return range;
    }),
  );
}

function runsIn(root: Element): Run[] {
  const runs: Run[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let block: Element | null | undefined;
  let from = 0;
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (node.parentElement?.closest('footer, .katex-mathml, [aria-hidden="true"]')) continue;
    const own = node.parentElement?.closest(`:not(${INLINE})`);
    if (own !== block) {
      [block, from] = [own, 0];
      runs.push([]);
    }
    runs.at(-1)?.push({ node, from });
    from += node.length;
  }
  return runs;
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
