import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createContext } from '@warpdock/core';
import { add } from '@warpdock/kernels-sum';
import { fill, zero } from '@warpdock/kernels-zero';
import { expect, test } from 'vitest';
import { has, inRoot, outputOf, outputOfModule, temporaryFolder } from './support.js';

test('the main job verifies itself and names its device', () => {
  const output = outputOf(process.execPath, [inRoot('examples/dist/add-and-zero.js')]);
  expect(output).toContain('every element is right');
  expect(output).toContain(`Device: ${createContext().device.id}`);
});

test('two packages work on one allocation, with no copy', async () => {
  const ctx = createContext();
  const sums = add(ctx.from(Float32Array.of(1, 2, 3)), 10);
  const view = sums.subarray(0, 1);
  expect(zero(view).pointer).toBe(sums.pointer);
  expect([...(await sums.read())]).toEqual([0, 12, 13]);
  expect(ctx.memory().peak).toBe(24);
});

test('indices pass 2^31 and 2^32', { tags: 'large' }, async () => {
  const ctx = createContext();
  const buffer = fill(ctx.empty('uint8', 2 ** 32 + 8), 1);
  const view = buffer.subarray(1, -1);
  const rows = view.reshape([view.length / 2, 2]);
  add(rows, ctx.from(Uint8Array.of(1, 2)), { out: rows });
  add(view, view, { out: view });
  const around = (index) => buffer.subarray(index - 2, index + 2).read();
  for (const index of [2 ** 31, 2 ** 32]) expect([...(await around(index))]).toEqual([6, 4, 6, 4]);
  expect([...(await buffer.subarray(-3).read())]).toEqual([4, 6, 1]);
  ctx.dispose();
});

test("a buffer of another copy of core is refused with both copies' paths and versions", () => {
  const copy = temporaryFolder();
  for (const part of ['dist', 'lib', 'package.json']) {
    cpSync(inRoot(`packages/core/${part}`), join(copy, part), { recursive: true });
  }
  const output = outputOfModule(`
    import { add } from '@warpdock/kernels-sum';
    const { createContext } = await import(${JSON.stringify(join(copy, 'dist/index.js'))});
    try { add(createContext().from(Int8Array.of(1)), 1); } catch (error) { console.log(error.code, error.message); }`);
  expect(output).toMatch(/^ERR_CONTEXT_MISMATCH .*core \d+\.\d+\.\d+ at .*core \d+\.\d+\.\d+ at .*dedupe/);
  expect(output).toContain(copy);
  expect(output).toContain(inRoot('packages/core'));
});

test.skipIf(!has('nm'))('each kernel library exports one symbol', () => {
  const folders = readdirSync(inRoot('packages')).filter(
    (name) => name.startsWith('kernels-') && existsSync(inRoot(`packages/${name}/CMakeLists.txt`)),
  );
  const libraries = folders.flatMap((name) => {
    const lib = inRoot(`packages/${name}/lib`);
    return readdirSync(lib)
      .filter((file) => file.endsWith('.so'))
      .map((file) => join(lib, file));
  });
  expect(libraries.length).toBeGreaterThanOrEqual(folders.length);
  for (const library of libraries)
    expect(outputOf('nm', ['-Dj', '--defined-only', library])).toBe('warpdock_library\n');
});

test.each([
  ['core/dist/index.js', 'WarpdockError createContext devices'],
  [
    'core/dist/extend.js',
    'DTYPES FLOAT_DTYPES INTEGER_DTYPES MEAN_DTYPES NUMERIC_DTYPES SUM_DTYPES addGraphHook argumentChecker axisOf broadcastShapes checkBuffer checkLoads checkOptions ' +
      'checkSameCodes checkShape codesOf copyBandwidthOf copyInBackground currentRehearsal declareRunTimeKernel defineKernel demangle describeBytes describeKernel describeShape describeValue ' +
      'endsOf examplesOf formatElement freeForeign holdBuffer holdContext inspectLibraries installedPackage isCapturing isOverLaunchLimit isPooled lanesOf lengthOf loadKernelPackage loadModule ' +
      'lockFile mapFence markCodes memoryLimitOf mismatch outsideCapture overLaunchLimit printCrashes printable profileProgram readElements readFileRanges reduction registerOwner sizeOf snapshotBuffer timeCompiling viewAs viewBytes watchWrites whyUnread',
  ],
  [
    'core/dist/toolchain.js',
    'RELEASE_ARCHITECTURES findNvcc findPrograms libraryFolder nvccArchitectures nvccVersion',
  ],
  ['kit/dist/index.js', 'RELEASE_ARCHITECTURES assertConforms checkPackage describeFailure scaffoldPackage'],
  [
    'io/dist/index.js',
    'columnsOf convertFile createTable describeFile exactColumnOf formatOfName fromArrow listFiles readArray readChunks readRecords readTable recode toArrow writeArray writeTable writeText',
  ],
  ['kernels-signal/dist/index.js', 'convolve fft ifft irfft rfft rolling spectrogram'],
  ['kernels-solve/dist/index.js', 'cholesky eigh inverse leastSquares solve'],
  ['ffi/dist/index.js', 'openLibrary'],
  ['module/dist/index.js', 'compileModule openCompiled openModule'],
  ['nccl/dist/index.js', 'createGroupId joinGroup'],
  [
    'jit/dist/index.js',
    'createKernelCache deviceFunction elementwise erf fma grid kernel randomNormal rsqrt tune',
  ],
  [
    'jit/dist/extend.js',
    'LIMITS Uses errorAt excerptAt parseFunction textOf tooDeep unknownName unsupportedSyntax',
  ],
  [
    'query/dist/index.js',
    'count countDistinct day from hour max mean min month quantile startOf std sum weekday year',
  ],
  ['vectors/dist/index.js', 'importFile openStore'],
  ['vectors/dist/langchain.js', 'WarpdockVectorStore'],
])('%s exports what is documented', async (entry, names) => {
  expect(
    Object.keys(await import(inRoot(`packages/${entry}`)))
      .sort()
      .join(' '),
  ).toBe(names);
});
