import type { Icon } from '../icons';

/** One line of a menu. */
export interface Action {
  label: string;
  icon: Icon;
  danger?: boolean;
  run: () => void;
}
