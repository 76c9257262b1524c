import { capitalised } from '../generate/names.js';

/** The files of a new package that don't depend on where it lives. */
export function sourcesFor(kernel: string, packageName: string): Record<string, string> {
  const struct = `${capitalised(kernel)}Kernel`;
  return {
    'src/index.ts': `import { defineKernel, FLOAT_DTYPES } from '@warpdock/core/extend';

export const ${kernel} = defineKernel(import.meta.url, {
  name: '${kernel}',
  summary: 'Squares each element.',
  dtypes: FLOAT_DTYPES,
  inputs: [{ name: 'x' }],
  outputs: { out: { mayAlias: ['x'] } },
  reference: { each: ({ x }) => x * x },
});
`,
    'src/kernel.cu': `#include <kernels/${kernel}.hpp>
#include <warpdock/map.hpp>

struct Functor {
  template <typename T>
  WD_FUNCTION T operator()(T x) const {
    return x * x;
  }
};

template <typename T>
void ${struct}<T>::run(const wd::Call& call) const {
  wd::map(call, Functor{}, out, x);
}
`,
    'test/conformance.test.js': `import { assertConforms } from '@warpdock/kit';
import { test } from 'vitest';

test('the kernels conform', () => assertConforms(import.meta.url), 600_000);
`,
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES CXX)
include("\${WARPDOCK_KIT}/cmake/Warpdock.cmake")
warpdock_add_kernels()
`,
    'README.md': `# ${packageName}\n\nKernels for Warpdock buffers. \`warpdock run ${kernel} --help\` describes \`${kernel}\`.\n`,
  };
}
