import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KernelDeclaration } from '@warpdock/core/extend';
import { discoverPackages } from './discovery/packages.js';
import { warn } from './failure.js';

interface Listing {
  readonly name: string;
  readonly version: string;
  readonly declarations: readonly KernelDeclaration[];
}

/** The build leaves the declarations as JSON, which is far quicker to read than core is to import. */
async function listingOf(name: string, folder: string): Promise<Listing[]> {
  const read = (file: string) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  try {
    return [
      { name, version: read('package.json').version ?? '', declarations: [...read('lib/kernels.json')] },
    ];
  } catch {
    const { loadKernelPackage } = await import('@warpdock/core/extend');
    const { kernelsOf } = await import('./catalogue.js');
    return loadKernelPackage(folder).then(
      (owner) => [
        {
          name,
          version: owner.version,
          declarations: kernelsOf(owner).map(({ descriptor }) => descriptor.declaration),
        },
      ],
      (error: Error) => {
        warn(`skipped ${name}. ${error.message}`);
        return [];
      },
    );
  }
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const folders = await discoverPackages();
  const packages = (await Promise.all(folders.map(([name, folder]) => listingOf(name, folder)))).flat();
  if (json) {
    const entries = packages.flatMap(({ name: owner, version, declarations }) =>
      declarations.map(({ name, summary, dtypes, inputs, options = {}, outputs = {} }) => ({
        name,
        package: owner,
        version,
        summary,
        dtypes,
        inputs,
        options,
        outputs,
      })),
    );
    console.log(JSON.stringify(entries, null, 2));
    return;
  }
  const width = Math.max(
    ...packages.flatMap(({ declarations }) => declarations.map((kernel) => usageOf(kernel).length)),
  );
  const sections = packages.map(({ name, version, declarations }) =>
    [
      `${name} ${version}`,
      ...declarations.map((kernel) => `  ${usageOf(kernel).padEnd(width)}  ${kernel.summary}`),
    ].join('\n'),
  );
  console.log(sections.join('\n\n'));
}

function usageOf({ name, inputs }: KernelDeclaration): string {
  return [name, ...inputs.map((input) => input.name.toUpperCase())].join(' ');
}
