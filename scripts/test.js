import { hasCard, leaveOutUnusableCuda } from './cards.js';
import { setUp } from './set-up.js';
import { pnpm } from './support.js';

const BEFORE_TESTS = ['build', 'build:fixtures', 'lint', 'typecheck'];
/** Their tests look at every package of the workspace, even at a new one that they don't depend on. */
const LAST = ['@warpdock/cli', 'warpdock-tests'];

/** @param {string[]} args */
const turbo = (...args) => pnpm(['exec', 'turbo', 'run', ...args, '--output-logs=new-only']);

setUp();
leaveOutUnusableCuda();
if (hasCard()) {
  turbo(...BEFORE_TESTS);
  // One package at a time, because they all share the card's memory.
  turbo('test', '--concurrency=1');
} else {
  turbo(...BEFORE_TESTS, 'test', ...LAST.map((name) => `--filter=!${name}`));
  turbo('test', ...LAST.map((name) => `--filter=${name}`));
}
