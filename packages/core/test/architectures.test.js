// Which of a package's code a card or a processor gets, and what it is told when that is poor or missing.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { missesTensorCores } from '../dist/kernel/compatibility.js';
import { openLibrary } from '../dist/kernel/loader.js';
import { libraryFolder } from '../dist/package/library-folder.js';
import { declareKernels } from './fixtures/kernels/declare.js';
import { resultWithStandIn } from './support/child.js';
import { failure, open } from './support/context.js';
import { temporaryFolder } from './support/folder.js';

/** Calls two kernels, which load one after the other, on a stand-in card. */
function callOn(capability, builtFor) {
  const scenario = async ({ attempt, createContext, sleep, standIn }) => {
    const warnings = [];
    process.on('warning', ({ name, message }) => warnings.push(`${name}: ${message}`));
    const outcome = await attempt(async () => {
      const x = createContext().from(Int32Array.of(2));
      await standIn.meddle(standIn.plus(x, x), { action: 'countLive' });
    });
    await sleep(0);
    return { ...outcome, warnings };
  };
  return resultWithStandIn(scenario, { STAND_IN_CAPABILITY: capability, STAND_IN_BUILT_FOR: builtFor });
}

describe('a card', () => {
  test.each([
    ['80', 'sm_75 compute_75'],
    ['90', 'sm_75 compute_75'],
    ['120', 'sm_90 compute_75'],
  ])('of sm_%s runs %s with one warning, which has the remedy', (capability, builtFor) => {
    const warning = new RegExp(
      `^WarpdockWarning: .*code for compute_75\\..*tensor cores.*CUDAARCHS=${capability}`,
    );
    expect(callOn(capability, builtFor)).toEqual({
      code: 'none',
      warnings: [expect.stringMatching(warning)],
    });
  });

  test.each([
    ['75', 'sm_75 compute_75'],
    ['86', 'sm_75 sm_80'],
    ['90', 'sm_75 sm_80 compute_80'],
    ['87', 'sm_87'],
    ['87', 'sm_80 compute_80'],
    ['103', 'sm_100f'],
  ])('of sm_%s runs %s in silence', (capability, builtFor) => {
    expect(callOn(capability, builtFor)).toEqual({ code: 'none', warnings: [] });
  });

  test.each([
    ['87', 'sm_80 sm_86 compute_120'],
    ['89', 'sm_87'],
  ])("of sm_%s refuses %s, since Jetson's machine code is its own", (capability, builtFor) => {
    expect(callOn(capability, builtFor)).toEqual({
      code: 'ERR_KERNEL_LOAD',
      message: expect.stringMatching(new RegExp(`no code for this card.*CUDAARCHS=${capability}`)),
      warnings: [],
    });
  });
});

test.each([
  ['sm_75 compute_75', 75, false],
  ['sm_75 compute_75', 90, true],
  ['sm_75 compute_75 sm_90', 86, true],
  ['compute_75 sm_80', 90, true],
  ['compute_75 sm_90a', 100, true],
  ['compute_75 sm_80', 86, false],
  ['compute_75 sm_80', 87, true],
  ['compute_75 compute_80', 120, false],
])('code for %s on sm_%i misses the tensor cores: %s', (architectures, capability, expected) => {
  expect(missesTensorCores(capability, architectures)).toBe(expected);
});

describe('a processor', () => {
  const FOLDERS = { x64: 'lib', arm64: 'lib/arm64' };
  const other = process.arch === 'x64' ? 'arm64' : 'x64';

  /** Only this processor's library is a real one, so loading the other would fail. */
  function packageFor(...processors) {
    const directory = temporaryFolder();
    writeFileSync(join(directory, 'package.json'), '{ "name": "odd" }');
    const real = join(libraryFolder(fileURLToPath(new URL('fixtures/kernels', import.meta.url))), 'cpu.so');
    for (const processor of processors) {
      const folder = join(directory, FOLDERS[processor]);
      mkdirSync(folder, { recursive: true });
      if (processor === process.arch) copyFileSync(real, join(folder, 'cpu.so'));
      else for (const file of ['cpu.so', 'cuda.so']) writeFileSync(join(folder, file), 'not for this one');
    }
    const { plus } = declareKernels(pathToFileURL(join(directory, 'index.js')).href);
    return { name: 'odd', directory, plus };
  }

  const two = () => open({ device: 'cpu' }).from(Int32Array.of(2));

  test('takes its own library from a package that has both', () => {
    const x = two();
    expect(packageFor('x64', 'arm64').plus(x, x).itemSync()).toBe(4);
  });

  test('is told when a package has only the other', () => {
    const x = two();
    const message = new RegExp(`odd has binaries for ${other}, and none for ${process.arch}\\. Install`);
    const odd = packageFor(other);
    expect(() => odd.plus(x, x)).toThrow(failure('ERR_KERNEL_LOAD', message));
    expect(() => openLibrary(odd, 'cuda')).toThrow(failure('ERR_KERNEL_LOAD', message));
  });

  test('is told when only the other has CUDA', () => {
    const reason = process.arch === 'x64' ? 'without CUDA:' : 'without CUDA for arm64:';
    expect(() => openLibrary(packageFor('x64', 'arm64'), 'cuda')).toThrow(
      failure('ERR_KERNEL_LOAD', new RegExp(`odd has no cuda\\.so .*${reason}.*nvcc.*'cpu'`)),
    );
  });
});
