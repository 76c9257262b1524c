import type { KernelDeclaration } from '@warpdock/core/extend';
import { loadCatalogue, warnOfBroken } from './catalogue.js';

export async function list({ json }: { json?: boolean }): Promise<void> {
  const catalogue = await loadCatalogue();
  warnOfBroken(catalogue);
  const packages = catalogue.packages.map(({ name, version, kernels }) => ({
    name,
    version,
    declarations: kernels.map(({ descriptor }) => descriptor.declaration),
  }));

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
