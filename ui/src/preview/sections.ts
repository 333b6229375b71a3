/** A page, a slide or a sheet of a document's Markdown. */
export interface Section {
  /** None for what comes before the first mark. */
  label?: string;
  text: string;
}

const MARK = /^\[((?:Page|Slide) \d+|Sheet: .+)\]\s*$/;
const PAGE_BREAK = /^\s*<!--\s*pagebreak\s*-->\s*$/i;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;

/** Splits at marks such as `[Page 3]`, and at the page breaks of a document that Errand writes. */
export function splitSections(markdown: string): Section[] {
  let section: Section = { text: '' };
  const sections = [section];
  let openFence: string | undefined;
  for (const line of markdown.split(/\r?\n/)) {
    const fence = FENCE.exec(line)?.[1];
    if (fence) openFence = openFence === undefined ? fence : fence.startsWith(openFence) ? undefined : openFence;
    const label = openFence ? undefined : PAGE_BREAK.test(line) ? 'New page' : MARK.exec(line)?.[1];
    if (label) sections.push((section = { label, text: '' }));
    else section.text += `${line}\n`;
  }
  return sections.filter(({ label, text }) => label !== undefined || text.trim() !== '');
}

/** At most this many characters, in whole lines where that loses little, so that no table's row is cut. */
export function firstLines(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const end = text.lastIndexOf('\n', characters);
  return text.slice(0, end > characters / 2 ? end : characters);
}
