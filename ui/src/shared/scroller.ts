/** What a `FollowingScroller` offers its parent. */
export interface Scroller {
  follow: () => void;
  stopFollowing: () => void;
  bringIntoView: (target: Element | Range) => void;
  holdPlace: (selector: string) => () => void;
}
