import { readFileSync } from 'node:fs';
import { leaveOutUnusableCuda } from './cards.js';
import { setUp } from './set-up.js';
import { inRoot, pnpm, run } from './support.js';

setUp();
const lacksCard = leaveOutUnusableCuda();
// Only what the job uses, so that the time to a first result doesn't grow with the workspace.
const libraries = ['core', 'kernels-sum', 'kernels-zero'].map((name) => `@warpdock/${name}#build:native`);
pnpm(['exec', 'turbo', 'run', ...libraries, 'warpdock-examples#build:ts', '--output-logs=new-only']);

// Core never falls back from a card by itself, and a build without CUDA can't use one.
const { absence } = JSON.parse(readFileSync(inRoot('.toolchain/cuda.json'), 'utf8'));
const env = { ...process.env };
if (absence && !env.WARPDOCK_DEVICE) {
  console.log(`Running on the CPU, because ${lacksCard ? 'no card was found' : absence}.`);
  env.WARPDOCK_DEVICE = 'cpu';
}
run(process.execPath, ['examples/dist/add-and-zero.js'], { env });
