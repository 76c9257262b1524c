// doctor on the stand-in driver, in a project whose packages are built for various cards.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { examineCublas, examineNccl, examineNvcc } from '../dist/doctor/toolkit.js';
import { folder, shell } from './support.js';

const FIXTURES = fileURLToPath(new URL('../../core/test/fixtures', import.meta.url));
const STAND_IN = join(FIXTURES, 'stand-in/lib');

/** Any shared library will do, since doctor only asks the loader for it. */
function libraryNamed(file, link) {
  const home = join(realpathSync(folder), `for ${file}`);
  cpSync(join(FIXTURES, 'abi-1/lib/cpu.so'), join(home, file));
  if (link) symlinkSync(file, join(home, link));
  return home;
}

/** Writes a library that has the stand-in's kernels, and says that they are for other cards. */
function relabel(architectures, output) {
  const input = `
    #include <dlfcn.h>
    #include <warpdock/abi.h>
    const wd_library* warpdock_library(void) {
      void* const standIn = dlopen(${JSON.stringify(join(STAND_IN, 'cuda.so'))}, RTLD_NOW);
      static wd_library library = *reinterpret_cast<const wd_library* (*)()>(dlsym(standIn, "warpdock_library"))();
      library.architectures = "${architectures}";
      return &library;
    }`;
  const flags = ['-shared', '-fPIC', `-I${join(FIXTURES, '../../include')}`, '-o', output];
  execFileSync('c++', [...flags, '-x', 'c++', '-', '-ldl'], { input });
}

function withVariables(variables, examine) {
  const before = process.env;
  process.env = { ...before, LD_LIBRARY_PATH: '', WARPDOCK_NCCL: '', ...variables };
  try {
    return examine();
  } finally {
    process.env = before;
  }
}

test.skipIf(spawnSync('c++', ['--version']).status !== 0)(
  'it names a package that leaves a card without its tensor cores, and finds the optional libraries',
  () => {
    for (const [name, architectures] of [
      ['old', 'compute_75'],
      ['new', 'sm_80'],
    ]) {
      const home = join(folder, 'node_modules', name);
      mkdirSync(join(home, 'lib'), { recursive: true });
      cpSync(join(FIXTURES, 'kernels/lib/cpu.so'), join(home, 'lib/cpu.so'));
      relabel(architectures, join(home, 'lib/cuda.so'));
      const manifest = { name, type: 'module', warpdock: { kernels: './index.js' } };
      writeFileSync(join(home, 'package.json'), JSON.stringify(manifest));
      const source = `import { declareKernels } from ${JSON.stringify(join(FIXTURES, 'kernels/declare.js'))};
      export const { plus } = declareKernels(import.meta.url);`;
      writeFileSync(join(home, 'index.js'), source);
    }
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: { old: '*', new: '*' } }));
    const libraries = [
      STAND_IN,
      libraryNamed('libnccl.so.2.27.3', 'libnccl.so.2'),
      libraryNamed('libcublas.so.13'),
    ];
    const { stdout } = shell('warpdock doctor', {
      env: { LD_LIBRARY_PATH: libraries.join(':'), WARPDOCK_NCCL: '', WARPDOCK_IMITATE_SM: '' },
    });
    expect(stdout).toMatch(/✓ old .*compute_75.*loads on cuda:0/);
    expect(stdout).toMatch(/✓ new .*sm_80.*loads on cuda:0/);
    const [, names] = /- cuda:0 is sm_80.*without its tensor cores:\n +(.*)\.\n.*CUDAARCHS=80/.exec(stdout);
    expect(names.split(', ').filter((name) => !name.startsWith('@warpdock/'))).toEqual(['old']);
    expect(stdout).toMatch(/✓ cuBLAS is at .*libcublas\.so\.13\. matmul/);
    expect(stdout).toMatch(/✓ NCCL is at .*libnccl\.so\.2\.27\.3\. Only @warpdock\/nccl/);
  },
);

test('WARPDOCK_NCCL names the library, and one that is missing or too old is a note with the remedy', () => {
  const nccl = (path) => withVariables({ WARPDOCK_NCCL: path }, examineNccl);
  const note = (text) => ({ status: 'note', text: expect.stringMatching(text) });
  expect(nccl(join(libraryNamed('libnccl.so.2'), 'libnccl.so.2')).status).toBe('ok');
  expect(nccl(join(libraryNamed('libnccl.so.2.17.1', 'link'), 'link'))).toEqual(
    note(/too old.*2\.18 or later/),
  );
  expect(nccl(fileURLToPath(import.meta.url))).toEqual(note(/did not load.*ELF/));
  expect(nccl(join(folder, 'absent.so'))).toEqual(note(/not found where WARPDOCK_NCCL points.*libnccl2/));
});

test('the absence of nvcc or cuBLAS is no problem', () => {
  expect(withVariables({ CUDACXX: join(folder, 'absent') }, examineNvcc)).toEqual({
    status: 'note',
    text: expect.stringMatching(/not found at .*absent, which CUDACXX names.*\.cu files/),
  });
  // The machine may have cuBLAS where the loader always looks.
  expect(withVariables({}, examineCublas)).toEqual({
    status: expect.stringMatching(/^(ok|note)$/),
    text: expect.stringContaining('matmul'),
  });
});
