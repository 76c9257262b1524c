import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { publicPackages } from '../packages.js';
import { outputOf, pnpm } from '../support.js';

/** Machine code for each. The last also has PTX, for cards that come later. */
const ARCHITECTURES = ['75-real', '80-real', '86-real', '89-real', '90-real', '100-real', '120'];

const ENVIRONMENT = {
  WARPDOCK_CUDA: 'on',
  CUDAARCHS: ARCHITECTURES.join(';'),
  CUDAFLAGS: '--compress-mode=size',
  CXXFLAGS: '',
  LDFLAGS: '-s',
};

export function requireCuda() {
  if (process.env.WARPDOCK_CUDA === 'off') throw new Error('A release needs CUDA, but WARPDOCK_CUDA is off.');
  const nvcc = process.env.CUDACXX || 'nvcc';
  if (outputOf(nvcc, ['--version'])) return;
  throw new Error(`A release needs CUDA, but "${nvcc}" does not run. Install the toolkit, or set CUDACXX.`);
}

export function buildRelease() {
  // tsc keeps the output of a deleted source, and turbo's cache would bring it back.
  for (const { folder } of publicPackages()) {
    for (const output of ['dist', 'lib']) rmSync(join(folder, output), { recursive: true, force: true });
  }
  const build = ['run', 'build', '--filter=./packages/*', '--force', '--output-logs=errors-only'];
  pnpm(['exec', 'turbo', ...build], { env: ENVIRONMENT });
}
