import type { SkippedFiles, SkipReason } from '../../api/bindings';
import { count } from '../../shared/format';

const REASONS: Record<SkipReason, [noun: string, why: string]> = {
  not_text: ['file', 'with no plain text'],
  too_large: ['file', 'over the size limit'],
  unreadable: ['file', 'that could not be read'],
  over_limit: ['file', 'past the limit of one search'],
  link: ['link', ''],
  hidden_folder: ['hidden or package folder', ''],
  unreadable_folder: ['folder', 'that could not be opened'],
};

/** What a search or a listing did not look into, or nothing if it looked into everything. */
export function skippedNote(skipped: SkippedFiles[] = []): string {
  const groups = skipped.map(({ reason, count: total, names }) => {
    const [noun, why] = REASONS[reason];
    const examples = [...names, ...(total > names.length ? ['…'] : [])].join(', ');
    return [count(total, noun), why, `(${examples})`].filter(Boolean).join(' ');
  });
  return groups.length === 0 ? '' : `Skipped ${groups.join('; ')}.`;
}
