// What nvcc is asked to do. None of it needs a card.
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findPrograms } from '@warpdock/core/toolchain';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { architectureOfCard } from '../dist/compile/architectures.js';
import { compileModule } from '../dist/index.js';
import { failure, fixture, folder, hasNvcc, realNvcc, resultInChild, writeOldNvcc } from './support.js';

const [ccache] = findPrograms('ccache');
const ONE = { architectures: ['80-real'] };
const PTX = 1;

afterEach(() => vi.unstubAllEnvs());

/** Its kernels, and the code in its fatbin, by the headers of that file's entries. */
async function compiled(input, options) {
  const { files, kernels } = await compileModule(input, mkdtempSync(join(folder, 'out-')), options);
  const fatbin = readFileSync(files[0]);
  const codes = [];
  for (let at = fatbin.readUInt16LE(6); at < fatbin.length; ) {
    const end = at + fatbin.readUInt32LE(at + 4) + fatbin.readUInt32LE(at + 8);
    const isPtx = fatbin.readUInt16LE(at) === PTX;
    codes.push(
      isPtx
        ? `compute_${fatbin.readUInt32LE(at + 28)}`
        : /-arch (sm_\w+)/.exec(fatbin.toString('latin1', at, end))[1],
    );
    at = end;
  }
  return { kernels, codes: codes.sort(), text: fatbin.toString('latin1') };
}

describe.skipIf(!hasNvcc)('architectures', () => {
  test.each([
    { architectures: [architectureOfCard(90)] },
    { architectures: [architectureOfCard(90)], flags: ['-arch=sm_90a'] },
    { architectures: ['90'] },
  ])('wgmma compiles for sm_90a with %j', async (options) => {
    const { kernels, codes } = await compiled(fixture('wgmma.cu'), options);
    expect([codes, kernels[0].parameters[0].type]).toEqual([['sm_90a'], 'float*']);
  });

  test('wgmma needs a test of __CUDA_ARCH__ if there are other cards, as the error says', async () => {
    const options = { architectures: ['80-real', '90-real'] };
    await expect(compiled(fixture('wgmma.cu'), options)).rejects.toThrow(
      failure('ERR_COMPILE', /sm_80 lacks.*__CUDA_ARCH__.*--architectures 90/),
    );
    const source = `__global__ void f() {
      #if __CUDA_ARCH__ == 900
      asm volatile("wgmma.fence.sync.aligned;");
      #endif
    }`;
    expect((await compiled({ source }, options)).codes).toEqual(['sm_80', 'sm_90a']);
  });

  test.each([
    [[architectureOfCard(120)], ['compute_90']],
    [[architectureOfCard(90)], ['sm_90']],
    [undefined, ['compute_90', 'sm_75', 'sm_80', 'sm_86', 'sm_89', 'sm_90']],
  ])('for %j, an older nvcc makes %j', async (architectures, expected) => {
    vi.stubEnv('CUDACXX', writeOldNvcc());
    expect((await compiled(fixture('zero.cu'), { architectures })).codes).toEqual(expected);
  });

  test("what an nvcc can't build in any way is refused", async () => {
    vi.stubEnv('CUDACXX', writeOldNvcc());
    await expect(compiled(fixture('zero.cu'), { architectures: ['30'] })).rejects.toThrow(
      failure('ERR_COMPILE', /Unsupported gpu architecture 'compute_30'/),
    );
    await expect(compiled(fixture('wgmma.cu'), { architectures: ['90'] })).rejects.toThrow(
      failure('ERR_COMPILE'),
    );
  });
});

test.skipIf(!hasNvcc || !ccache)('nvcc may be a link to ccache', () => {
  const links = join(folder, 'ccache-links');
  mkdirSync(links);
  symlinkSync(ccache, join(links, 'nvcc'));
  const kernels = resultInChild(
    async ({ ctx, fixtures, openModule }) => (await openModule(ctx, `${fixtures}sum.cu`)).kernels,
    {
      PATH: [links, dirname(realNvcc), process.env.PATH].join(':'),
      CUDACXX: '',
      CCACHE_DIR: join(folder, 'ccache'),
    },
  );
  expect(kernels).toMatchObject([{ name: 'vectorAdd', parameters: [{ type: 'float const*' }, {}, {}, {}] }]);
});

describe.skipIf(!hasNvcc)('defines', () => {
  const ASSERTS = '__global__ void f(int* x) { assert(*x > 0); }';
  const callsAssert = async (source, defines) =>
    (await compiled({ source }, { ...ONE, defines })).text.includes('__assertfail');

  test('reach the headers that nvcc includes by itself', async () => {
    // Some toolkits bring in assert.h only by way of another header.
    const source = `#ifndef assert\n#include <assert.h>\n#endif\n${ASSERTS}`;
    expect([await callsAssert(source, {}), await callsAssert(source, { NDEBUG: 1 })]).toEqual([true, false]);
  });

  test('may have names that those headers use', async () => {
    const source = `#ifndef assert\n#include <assert.h>\n#endif\nextern "C" __global__ void f(T* x) { assert(x[N] > 0); }`;
    const { kernels, text } = await compiled(
      { source },
      { ...ONE, defines: { T: 'double', N: 3, NDEBUG: true } },
    );
    expect([kernels[0].parameters[0].type, text.includes('__assertfail')]).toEqual(['double*', false]);
  });

  test('arrive unchanged, whatever characters they have', async () => {
    const unit = fc.constantFrom(...` \t'"\\$\`,;@#=%é(a`);
    const texts = fc.sample(fc.string({ unit }), { numRuns: 100, seed: 1 });
    const defines = Object.fromEntries(texts.map((text, index) => [`TEXT${index}`, JSON.stringify(text)]));
    const checks = texts.map((text, index) => {
      const bytes = [...Buffer.from(text), 0].map(
        (byte, at) => `(unsigned char)TEXT${index}[${at}] == ${byte}`,
      );
      return `static_assert(${bytes.join(' && ')});`;
    });
    const source = `${checks.join('\n')}\nEMPTY __global__ void f() {}`;
    expect((await compiled({ source }, { ...ONE, defines: { ...defines, EMPTY: '' } })).kernels).toHaveLength(
      1,
    );
  });
});

test.skipIf(!hasNvcc)('a description of version 1 opens', async () => {
  await compileModule(fixture('sum.cu'), folder);
  const results = resultInChild(async ({ attempt, ctx, openCompiled }) => {
    // As the first release wrote it. Every release must open it, so never change it.
    const description = {
      version: 1,
      kernels: [
        {
          name: 'vectorAdd',
          symbol: 'vectorAdd',
          parameters: [
            { name: 'A', type: 'float const*', bytes: 8 },
            { name: 'B', type: 'float const*', bytes: 8 },
            { name: 'C', type: 'float*', bytes: 8 },
            { name: 'n', type: 'unsigned long', bytes: 8 },
          ],
        },
      ],
      variables: [],
      templates: [],
    };
    const add = (await openCompiled(ctx, 'sum.fatbin', description)).kernel('vectorAdd');
    const call = (x) => attempt(() => add(x, x, x, 1, { grid: 1, block: 1 }));
    return [await call(ctx.empty('float32', 1)), await call(ctx.empty('int32', 1))];
  });
  expect(results).toEqual([{ code: 'none' }, failure('ERR_DTYPE', /A: expected float32/)]);
});
