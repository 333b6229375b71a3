export const IS_MAC = navigator.userAgent.includes('Mac');
export const IS_WINDOWS = navigator.userAgent.includes('Windows');

/** How the key that begins a shortcut is written. */
export const MODIFIER = IS_MAC ? '⌘' : 'Ctrl+';
