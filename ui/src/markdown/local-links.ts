import type { MarkdownIt, StateCore } from 'markdown-it';
import type { FilePlace } from '../preview/place';

/** Marks a link that has its address in `title` alone. */
export const LOCAL = 'local';

/** One letter before the colon is a Windows drive. */
const SCHEME = /^[a-z][a-z\d+.-]+:/i;
const FILE_URL = /^file:(?:\/\/(?:localhost)?)?(?=\/)/i;
const PLACE = /#(?:(?:page|slide)=(?<page>\d{1,9})(?:&.*)?|sheet=(?<sheet>.+))$/i;
/** With a dot in it, it is more likely the end of a name such as `invoice#12.pdf`. */
const OTHER_FRAGMENT = /#[^./]*$/;
/** A network share, which Windows would contact, or a site that lacks its `https://`. */
const OTHER_COMPUTER = /^(?:[\\/]{2}|www\.)/i;

const isLocal = (address: string) => !SCHEME.test(address) || FILE_URL.test(address);

/** Reads an address such as `Papers/lease%202024.pdf#page=3`. Gives nothing for one that names no file here. */
export function parseFileLink(address: string): FilePlace | undefined {
  if (!isLocal(address)) return undefined;
  const place = PLACE.exec(address);
  const file = place ? address.slice(0, place.index) : address.replace(OTHER_FRAGMENT, '');
  const path = decode(file.replace(FILE_URL, '')).replace(/^\/(?=[a-z]:[\\/])/i, '');
  if (path === '' || OTHER_COMPUTER.test(path)) return undefined;
  const { page, sheet } = place?.groups ?? {};
  return { path, page: Number(page) || undefined, sheet: sheet && decode(sheet) };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // The per cent sign is a part of the name.
    return text;
  }
}

function removeHrefs({ tokens }: StateCore): void {
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    const address = token.type === 'link_open' ? String(token.attrGet('href')) : undefined;
    if (address === undefined || !isLocal(address)) continue;
    token.attrs = [
      ['class', LOCAL],
      ['title', address],
    ];
  }
}

/** Takes the `href` from relative and `file:` links, so that no click, drag or menu can lead the window there. */
export function localLinks(markdown: MarkdownIt): void {
  const isSafe = markdown.validateLink.bind(markdown);
  markdown.validateLink = (address) => FILE_URL.test(address) || isSafe(address);
  markdown.core.ruler.push('local_links', removeHrefs);
}
