// WebKitGTK leaves Shift+Tab unnamed, so dialogs, menus and views would not know it for a Tab.
addEventListener(
  'keydown',
  (event) => {
    if (event.code === 'Tab' && event.key === 'Unidentified') Object.defineProperty(event, 'key', { value: 'Tab' });
  },
  { capture: true },
);
