import { defineConfig } from 'vitest/config';

// One suite for both backends: WARPDOCK_DEVICE chooses. It runs against built output, as users get it.
export default defineConfig({
  test: {
    include: ['**/test/**/*.test.js'],
    exclude: ['**/node_modules/**', '**/fixtures/**'],
    server: { deps: { external: [/\/dist\//] } },
    setupFiles: [new URL('scripts/seed-properties.js', import.meta.url).pathname],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
