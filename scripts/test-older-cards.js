// node scripts/test-older-cards.js [75] [86] [-- VITEST_ARGUMENT...]: runs the tests on this machine's card as if it were a T4
// (sm_75) or a GeForce or L4 (sm_86). They take that card's code paths, and are held to its limit on shared memory.
import { setUp } from './set-up.js';
import { inRoot, pnpm, run } from './support.js';

const CAPABILITIES = ['75', '86'];
const BUILD = ['exec', 'turbo', 'run', 'build', 'build:fixtures', '--output-logs=errors-only'];

// Some of module's tests link machine code, which runs only on the card that it is for.
const VITEST = [inRoot('node_modules/vitest/vitest.mjs'), 'run', '--exclude=packages/module/**'];

const given = process.argv.slice(2);
const end = given.includes('--') ? given.indexOf('--') : given.length;
const named = given.slice(0, end);
if (named.some((capability) => !CAPABILITIES.includes(capability))) {
  console.error(`Name ${CAPABILITIES.join(' or ')}, or neither for both. Vitest's arguments go after --.`);
  process.exit(2);
}

setUp();
// The code for an older card is slower on this one, so it must not stay in lib.
process.on('exit', () => pnpm(BUILD));
for (const capability of named.length > 0 ? named : CAPABILITIES) {
  // PTX alone, which the driver compiles for the card that is here.
  pnpm(BUILD, { env: { CUDAARCHS: `${capability}-virtual`, WARPDOCK_CUDA: 'on' } });
  run(process.execPath, [...VITEST, ...given.slice(end + 1)], {
    env: { ...process.env, WARPDOCK_DEVICE: 'cuda', WARPDOCK_IMITATE_SM: capability },
  });
}
