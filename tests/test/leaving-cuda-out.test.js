import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inRoot, outputOfModule, temporaryFolder } from './support.js';

const PROGRAM = `
  import { leaveOutUnusableCuda } from ${JSON.stringify(inRoot('scripts/cards.js'))};
  leaveOutUnusableCuda();
  console.log(process.env.WARPDOCK_CUDA || 'auto');`;

// A real card's device file can't be hidden.
test.skipIf(existsSync('/dev/nvidiactl')).each([
  ['', {}, 'off'],
  ['', { WARPDOCK_DEVICE: 'cpu' }, 'off'],
  ['', { WARPDOCK_CUDA: 'on' }, 'on'],
  ['', { CUDAARCHS: '90' }, 'auto'],
  ['', { WARPDOCK_DEVICE: 'cuda:1' }, 'auto'],
  ['GPU 0: NVIDIA H100', {}, 'auto'],
])('with the cards %j and the variables %j, `npm test` builds with CUDA %s', (cards, variables, expected) => {
  const PATH = temporaryFolder();
  writeFileSync(join(PATH, 'nvidia-smi'), `#!/bin/sh\necho ${cards}`, { mode: 0o755 });
  const env = { PATH, WARPDOCK_CUDA: '', CUDAARCHS: '', WARPDOCK_DEVICE: '', ...variables };
  expect(outputOfModule(PROGRAM, { env }).trim().split('\n').at(-1)).toBe(expected);
});
