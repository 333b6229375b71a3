/** Positions in a branch. With no `to`, it reaches the end however that grows. */
export interface Span {
  from: number;
  to: number | null;
}

export const PAGE = 30;

/** The most messages that are drawn at once. */
export const MOST_SHOWN = 3 * PAGE;

/** What is left of a span in a branch of this length. It holds the last page if it reaches the end. */
export function fitted(span: Span | null, length: number): Span {
  const lastPage = Math.max(0, length - PAGE);
  if (span && span.to !== null && span.to < length) return span;
  return { from: Math.min(span?.from ?? lastPage, lastPage), to: null };
}

/** A page more at one edge, and unless all must be kept, as much less at the other as the limit asks. */
export function extended({ from, to }: Span, edge: 'start' | 'end', length: number, keepAll: boolean): Span {
  const end = to ?? length;
  if (edge === 'end') return { from: keepAll ? from : Math.max(from, end + PAGE - MOST_SHOWN), to: end + PAGE };
  const start = Math.max(0, from - PAGE);
  return { from: start, to: keepAll || end <= start + MOST_SHOWN ? to : start + MOST_SHOWN };
}

/** A span with this position in it, which starts where the present one does if it can. */
export function around(position: number, { from }: Span): Span {
  const start = position >= from && position < from + MOST_SHOWN ? from : Math.max(0, position - PAGE);
  return { from: start, to: start + MOST_SHOWN };
}

/** A short span to read on from this position, since one that is dragged past is drawn for only a moment. */
export function landing(position: number): Span {
  return { from: Math.max(0, position - PAGE / 2), to: position + PAGE };
}
