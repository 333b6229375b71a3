/** A file, and where in it to look. */
export interface FilePlace {
  /** Full, from `~`, or from the workspace. */
  path: string;
  /** A page or a slide, counted from 1. */
  page?: number | null;
  sheet?: string | null;
}

export function pageNoun(path: string): 'Page' | 'Slide' {
  return /\.(?:pp[st][xm]?|odp)$/i.test(path) ? 'Slide' : 'Page';
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
