export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  /** In the new file, or for a removed line in the old one. */
  number?: number;
}

const KINDS: Partial<Record<string, DiffLine['kind']>> = { '+': 'added', '-': 'removed', ' ': 'same' };

/** The lines of a unified diff, without the header that names the file. */
export function diffLines(diff: string): DiffLine[] {
  if (diff === '') return [];
  const lines = diff.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  let [before, after] = [1, 1];
  return lines.slice(Math.max(firstHunk, 0)).flatMap((line, index): DiffLine | [] => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      return index === 0 ? [] : { kind: 'note', text: '⋯' };
    }
    const kind = KINDS[line.charAt(0)];
    if (!kind) return { kind: 'note', text: line.replace(/^\\ /, '') };
    const number = kind === 'removed' ? before : after;
    if (kind !== 'added') before += 1;
    if (kind !== 'removed') after += 1;
    return { kind, text: line.slice(1), number };
  });
}
