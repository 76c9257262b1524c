import { relative } from 'node:path';
import type { WarpdockError } from '@warpdock/core';
import { type Scaffold, scaffoldPackage } from '@warpdock/kit';
import { loadCatalogue } from './catalogue.js';
import { UsageError } from './failure.js';

export async function create(name: string): Promise<void> {
  const { packages } = await loadCatalogue();
  const taken = packages.flatMap(({ kernels }) =>
    kernels.map(({ descriptor }) => descriptor.declaration.name),
  );
  let made: Scaffold;
  try {
    made = scaffoldPackage(name, process.cwd(), taken);
  } catch (error) {
    const { code, message } = error as WarpdockError;
    throw code === 'ERR_ARGUMENT' ? new UsageError(message) : error;
  }
  const { directory, packageName, kernel, isInWorkspace } = made;
  const folder = relative(process.cwd(), directory);
  const steps = isInWorkspace
    ? [
        'pnpm install',
        `pnpm exec turbo run test --filter ${packageName}`,
        `pnpm warpdock run ${kernel} '[1,2,3]'`,
      ]
    : [
        `cd ${folder}`,
        'npm install --save-dev "$RELEASE"/*.tgz   # the folder of Warpdock\'s tarballs',
        'npm run build',
        'npm test',
        `npx warpdock run ${kernel} '[1,2,3]'`,
      ];
  console.log([`Wrote ${packageName} in ${folder}. Next:`, ...steps].join('\n  '));
}
