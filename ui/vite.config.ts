import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

const address = { host: '127.0.0.1', port: 1420, strictPort: true };

export default defineConfig({
  plugins: [svelte()],
  clearScreen: false,
  server: address,
  preview: address,
  build: {
    target: ['safari16.4', 'chrome111'],
    modulePreload: { polyfill: false },
    // One character beyond Latin-1 makes WebKit hold a whole script at two bytes a character.
    rolldownOptions: { output: { minify: { compress: true, mangle: true, codegen: { asciiOnly: true } } } },
    // The CSP takes no font from a `data:` address.
    assetsInlineLimit: (file) => (/\.(woff2?|ttf)$/.test(file) ? false : undefined),
  },
});
