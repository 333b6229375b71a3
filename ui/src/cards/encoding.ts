/** Ends a subtitle, for a text whose encoding had to be guessed. */
export function encodingHint({ guessed_encoding }: { guessed_encoding?: string }): string {
  return guessed_encoding ? ` · encoding guessed: ${guessed_encoding}` : '';
}
