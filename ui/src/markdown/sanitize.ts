import DOMPurify from 'dompurify';

const ALLOWED_TAGS =
  'a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th thead tr ul'.split(' ');

// `style` carries the alignment of a table's columns.
const ALLOWED_ATTR = ['class', 'href', 'role', 'start', 'style', 'title'];

/** The only way that HTML enters the page. What comes here is escaped already: this is the second lock. */
export function sanitize(html: string): DocumentFragment {
  const rules = { ALLOWED_TAGS, ALLOWED_ATTR, ALLOW_DATA_ATTR: false, RETURN_DOM_FRAGMENT: true } as const;
  return DOMPurify.sanitize(html, rules) ?? new DocumentFragment();
}
