import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { publicPackages } from '../packages.js';
import { outputOf, pnpm } from '../support.js';

export function requireCuda() {
  if (process.env.WARPDOCK_CUDA === 'off') throw new Error('A release needs CUDA, but WARPDOCK_CUDA is off.');
  const nvcc = process.env.CUDACXX || 'nvcc';
  if (outputOf(nvcc, ['--version'])) return;
  throw new Error(`A release needs CUDA, but "${nvcc}" does not run. Install the toolkit, or set CUDACXX.`);
}

export async function buildRelease() {
  pnpm(['exec', 'turbo', 'run', 'build:ts', '--filter=@warpdock/kit', '--output-logs=errors-only']);
  const { RELEASE_ENVIRONMENT } = await import('../../packages/kit/dist/release/settings.js');
  // tsc keeps the output of a deleted source, and turbo's cache would bring it back.
  for (const { folder } of publicPackages()) {
    for (const output of ['dist', 'lib']) rmSync(join(folder, output), { recursive: true, force: true });
  }
  const build = ['run', 'build', '--filter=./packages/*', '--force', '--output-logs=errors-only'];
  pnpm(['exec', 'turbo', ...build], { env: RELEASE_ENVIRONMENT });
}
