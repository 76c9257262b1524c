// Builds jit's interpreter, and with nvcc its library of PTX, from the table of operations.
import { join } from 'node:path';
import { libraryFolder } from '../packages/core/dist/toolchain.js';
import { INSTANCES } from '../packages/jit/dist/ir/operations.js';
import { buildWithCMake } from '../packages/kit/dist/native-build/cmake.js';
import { installFile, writeIfChanged } from '../packages/kit/dist/native-build/files.js';
import { detectToolchain } from '../packages/kit/dist/native-build/toolchain.js';
import { operationsHeader, templatesSource } from './jit/sources.js';
import { libraryFrom } from './jit/templates.js';
import { inRoot, reportingErrors, run } from './support.js';

const [JIT, KIT, CORE] = [inRoot('packages/jit'), inRoot('packages/kit'), inRoot('packages/core')];

/** @param {string} nvcc */
function compileTemplates(nvcc) {
  const generated = join(JIT, 'build/generated');
  const folders = [join(JIT, 'native'), generated, join(KIT, 'include'), join(CORE, 'include')];
  const output = join(JIT, 'build/templates.ptx');
  const flags = [
    '-ptx',
    '-std=c++17',
    '-arch=compute_75',
    ...(process.env.CI ? ['--Werror=all-warnings'] : []),
  ];
  const host = process.env.CUDAHOSTCXX ? ['-ccbin', process.env.CUDAHOSTCXX] : [];
  run(nvcc, [
    ...flags,
    ...host,
    ...folders.map((folder) => `-I${folder}`),
    '-o',
    output,
    join(generated, 'templates.cu'),
  ]);
  return libraryFrom(output);
}

reportingErrors(() => {
  const { host, cuda } = detectToolchain();
  const built = buildWithCMake({
    directory: JIT,
    toolchain: host,
    processor: host.processor,
    variables: { WARPDOCK_KIT: KIT, WARPDOCK_CORE: CORE },
    generated: new Map([
      ['generated/operations.hpp', operationsHeader(INSTANCES)],
      ['generated/templates.cu', templatesSource(INSTANCES)],
    ]),
  });
  installFile(join(built, 'cpu.so'), join(libraryFolder(JIT, host.processor), 'cpu.so'));
  // It is written without CUDA too, because a cache that restores such a build would leave an older file in place.
  writeIfChanged(
    join(JIT, 'lib/ptx.json'),
    JSON.stringify('nvcc' in cuda ? compileTemplates(cuda.nvcc) : {}),
  );
  const backends =
    'nvcc' in cuda
      ? `with CUDA ${cuda.version} for every card, and for the CPU`
      : `without CUDA, for the CPU only: ${cuda.absence}`;
  console.log(`Built @warpdock/jit ${backends}.`);
});
