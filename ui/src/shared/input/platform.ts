export const IS_MAC = navigator.userAgent.includes('Mac');

/** How the key that begins a shortcut is written. */
export const MODIFIER = IS_MAC ? '⌘' : 'Ctrl+';
