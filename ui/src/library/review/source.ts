export interface Token {
  text: string;
  /** The highlighter's classes. */
  kind: string;
}

/** Characters that draw nothing, reorder their neighbours, or end a line for JavaScript alone. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cf}\u2028\u2029\u115f\u1160\u3164\uffa0]/gu;

/** What is reviewed must be what runs, so these are spelled out. */
export function revealUnseen(text: string): string {
  return text.replace(
    UNSEEN,
    (unseen) => `⟨U+${(unseen.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
}

/** Cuts highlighted code into lines, so that each can have its number and wrap by itself. */
export function tokenLines(root: Node | string): Token[][] {
  const lines: Token[][] = [[]];
  function walk(node: Node, kind: string) {
    if (node instanceof Text) {
      node.data.split('\n').forEach((text, index) => {
        if (index > 0) lines.push([]);
        if (text) lines.at(-1)?.push({ text, kind });
      });
    }
    node.childNodes.forEach((child) => walk(child, node instanceof Element ? node.className : kind));
  }
  walk(typeof root === 'string' ? new Text(root) : root, '');
  return lines;
}
