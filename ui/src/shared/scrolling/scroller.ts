/** Where a scroller is on the screen, and which end of its content it is at, if any. */
export interface View {
  top: number;
  bottom: number;
  height: number;
  edge: 'start' | 'end' | null;
}

/** What a `FollowingScroller` offers its parent. */
export interface Scroller {
  follow: () => void;
  stopFollowing: () => void;
  bringIntoView: (target: Element | Range) => void;
  turnPage: (direction: 1 | -1) => void;
  keepPlace: (shift: number) => void;
  view: () => View;
}
