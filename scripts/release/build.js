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

/**
 * @param {boolean} withArm64
 * @returns {Promise<import('../../packages/kit/dist/release/settings.js').ReleasePlan>} what was built
 */
export async function buildRelease(withArm64) {
  pnpm(['exec', 'turbo', 'run', 'build:ts', '--filter=@warpdock/kit', '--output-logs=errors-only']);
  const { planRelease } = await import('../../packages/kit/dist/release/settings.js');
  const { RHEL_9 } = await import('../../packages/kit/dist/release/systems.js');
  const plan = planRelease({ withArm64, system: RHEL_9 });
  // tsc keeps the output of a deleted source, and turbo's cache would bring it back.
  for (const { folder } of publicPackages()) {
    for (const output of ['dist', 'lib']) rmSync(join(folder, output), { recursive: true, force: true });
  }
  // The cache is neither read nor written: one processor's build would be stored with the other's libraries.
  const build = ['run', 'build', '--filter=./packages/*', '--cache=local:', '--output-logs=errors-only'];
  for (const { environment } of plan.builds) pnpm(['exec', 'turbo', ...build], { env: environment });
  return plan;
}
