import { defineConfig } from 'vitest/config';

// One suite for both backends: WARPDOCK_DEVICE chooses. It runs against built output, as users get it.
export default defineConfig({
  test: {
    include: ['**/test/**/*.test.js'],
    exclude: ['**/node_modules/**', '**/fixtures/**'],
    server: { deps: { external: [/\/dist\//] } },
    setupFiles: ['seed-properties', 'one-large-test'].map(
      (name) => new URL(`scripts/${name}.js`, import.meta.url).pathname,
    ),
    // Node's pipes are sockets, so a bash at the top level takes itself for a remote login and runs ~/.bashrc.
    env: { SHLVL: '1' },
    tags: [{ name: 'large', description: 'Fills 4 GiB or more.' }],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
