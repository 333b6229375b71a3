export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
}

const KINDS: Partial<Record<string, DiffLine['kind']>> = { '+': 'added', '-': 'removed', ' ': 'same' };

/** The lines of a unified diff, without the header that names the file. */
export function diffLines(diff: string): DiffLine[] {
  if (diff === '') return [];
  const lines = diff.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return lines.slice(firstHunk + 1).map((line) => {
    const kind = KINDS[line.charAt(0)];
    if (kind) return { kind, text: line.slice(1) };
    return { kind: 'note', text: line.startsWith('@@') ? '⋯' : line.replace(/^\\ /, '') };
  });
}
