import { convertFileSrc } from '@tauri-apps/api/core';

/** The address of a map image, which Rust fetches: the page itself opens no connection. */
export function mapImage(path: string): string {
  return convertFileSrc('', 'errand-map') + path;
}
