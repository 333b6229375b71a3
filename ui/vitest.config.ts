import { svelte } from '@sveltejs/vite-plugin-svelte';
import { svelteTesting } from '@testing-library/svelte/vite';
import { defineConfig } from 'vitest/config';
import { recap } from './tests/harness/recap.ts';

/** A suite that runs the built programs. Its limits only end a hang, so they leave room for a busy machine. */
function endToEnd(name: string, testTimeout: number) {
  const expect = { poll: { timeout: 30_000, interval: 50 } };
  return { test: { name, include: [`tests/${name}/*.test.ts`], testTimeout, hookTimeout: 60_000, expect } };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    reporters: ['default', recap],
    projects: [
      {
        plugins: [svelte(), svelteTesting()],
        test: { name: 'unit', include: ['tests/unit/*.test.ts'], environment: 'jsdom', testTimeout: 30_000 },
      },
      endToEnd('window', 120_000),
      endToEnd('real-model', 400_000),
      endToEnd('real-router', 120_000),
      endToEnd('screenshots', 400_000),
      endToEnd('bench', 3_600_000),
    ],
  },
});
