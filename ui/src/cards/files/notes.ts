import type { SkippedFiles, SkipReason } from '../../api/bindings';
import { count } from '../../shared/text/format';

const REASONS: Record<SkipReason, [noun: string, why: string]> = {
  not_text: ['file', 'with no plain text'],
  too_large: ['file', 'over the size limit'],
  unreadable: ['file', 'that could not be read'],
  encrypted: ['file', 'with a password'],
  damaged: ['damaged file', ''],
  scanned: ['scanned file', 'with no text to search'],
  over_limit: ['file', 'past the limit of one search'],
  link: ['link', ''],
  hidden_folder: ['hidden or package folder', ''],
  unreadable_folder: ['folder', 'that could not be opened'],
  granted_folder: ['granted folder', 'outside the workspace'],
  guessed_encoding: ['file', ''],
};

/** What a search or a listing did not look into or had to guess, or nothing if it read everything as it is. */
export function skippedNote(skipped: SkippedFiles[] = []): string {
  const isGuess = ({ reason }: SkippedFiles) => reason === 'guessed_encoding';
  const unread = skipped.filter((group) => !isGuess(group));
  return [sentence('Skipped', unread), sentence('Guessed the encoding of', skipped.filter(isGuess))].join(' ').trim();
}

function sentence(verb: string, groups: SkippedFiles[]): string {
  const parts = groups.map(({ reason, count: total, names }) => {
    const [noun, why] = REASONS[reason];
    const examples = [...names, ...(total > names.length ? ['…'] : [])].join(', ');
    return [count(total, noun), why, `(${examples})`].filter(Boolean).join(' ');
  });
  return parts.length === 0 ? '' : `${verb} ${parts.join('; ')}.`;
}
