// Unchanged files, run on a card.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DTYPES } from '@warpdock/core/extend';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openModule } from '../dist/index.js';
import { ctx, failure, fixture, folder, hasCard, hasNvcc, writeOldNvcc } from './support.js';

const one = { grid: 1, block: 1 };
const ramp = (length, period = 7) => Array.from({ length }, (_, i) => i % period);
const floats = (values, shape) => ctx.from(values, { dtype: 'float32', shape });
const valuesOf = (buffer) => [...buffer.readSync()];

describe.skipIf(!hasCard || !hasNvcc)('textbook kernels', () => {
  test('zeroing, in an anonymous namespace beside host code', async () => {
    const module = await openModule(ctx, fixture('zero.cu'));
    const a = floats(new Array(1000).fill(5));
    module.kernel('zero')(a, 999, { grid: 4, block: 256 });
    expect(valuesOf(a)).toEqual([...new Array(999).fill(0), 5]);
  });

  test('an extern "C" sum, in place too', async () => {
    const add = (await openModule(ctx, pathToFileURL(fixture('sum.cu')))).kernel('vectorAdd');
    const [a, b] = [floats(ramp(5000)), floats(ramp(5000, 3))];
    add(a, b, a, a.length, { grid: 2, block: 128 });
    add(a, b, a, a.length, { grid: 0, block: 128 });
    expect(valuesOf(a)).toEqual(ramp(5000).map((value, i) => value + (i % 3)));
  });

  test.each([[undefined], [['tiled<16>']]])(
    'a tiled product as a template, with the instances %j',
    async (instances) => {
      const n = 37;
      const [a, b, c] = [ramp(n * n), ramp(n * n, 5), ctx.empty('float32', n * n)];
      const module = await openModule(ctx, fixture('matmul.cu'), { instances });
      module.kernel('tiled<16>')(floats(a), floats(b), c, n, { grid: [3, 3], block: [16, 16] });
      const entry = (at) =>
        ramp(n, n).reduce((total, k) => total + a[at - (at % n) + k] * b[k * n + (at % n)], 0);
      expect(valuesOf(c)).toEqual(a.map((_, at) => entry(at)));
    },
  );

  test('a stencil, whose __constant__ weights are read and written', async () => {
    const module = await openModule(ctx, fixture('stencil.cu'));
    const [image, out] = [floats([1, 2, 3, 4, 5, 6], [2, 3]), ctx.empty('float32', [2, 3])];
    const run = () => module.kernel('stencil')(image, out, 3, 2, { grid: 1, block: [8, 8] });
    run();
    expect(valuesOf(out)).toEqual([2, 1, -4, -10, -8, -16]);
    ctx.scope(() => void module.variable('weights'));
    const weights = module.variable('weights');
    expect(await weights.toArray()).toEqual([
      [0, 1, 0],
      [1, -4, 1],
      [0, 1, 0],
    ]);
    weights.write([0, 0, 0, 0, 0, 10, 0, 0, 0], { stream: ctx.createStream() });
    weights.dispose();
    run();
    expect(valuesOf(out)).toEqual([20, 30, 0, 50, 60, 0]);
  });

  test('a histogram with atomics, 60 KiB of shared memory and a __device__ counter, in a graph', async () => {
    const module = await openModule(ctx, fixture('histogram.cu'));
    const [count, counted] = [15_360, module.variable('counted')];
    const [values, bins] = [
      ctx.from(ramp(3 * count, count), { dtype: 'uint16' }),
      ctx.from(new Uint32Array(count)),
    ];
    const graph = ctx.capture(() =>
      module.kernel('histogram')(values, values.length, bins, count, {
        grid: 8,
        block: 256,
        sharedBytes: 4 * count,
      }),
    );
    for (const stream of [ctx.createStream(), ctx.createStream()]) graph.launch({ stream });
    expect(await counted.item()).toBe(BigInt(6 * count));
    expect(new Set(valuesOf(bins))).toEqual(new Set([6]));
    expect(() => module.kernel('image::histogram')(values, 0, bins, 0, { grid: 1, block: 512 })).toThrow(
      failure('ERR_RANGE', /256 threads.*launch_bounds/),
    );
  });
});

describe.skipIf(!hasCard || !hasNvcc)('parameters', () => {
  let module;
  beforeAll(async () => {
    module = await openModule(ctx, fixture('types.cu'));
  });

  test('every scalar arrives', () => {
    const args = [
      true,
      -128,
      255,
      -32768,
      65535,
      -(2 ** 31),
      2 ** 32 - 1,
      -(2n ** 62n),
      2n ** 63n,
      0.25,
      0.1,
      -1.5,
      3.5,
      1,
    ];
    const out = ctx.empty('float64', args.length);
    module.kernel('scalars')(out, ...args, one);
    expect(valuesOf(out)).toEqual(args.map(Number));
  });

  test('a pointer to every dtype arrives', () => {
    const out = ctx.empty('float64', DTYPES.length);
    module.kernel('pointers')(
      out,
      ...DTYPES.map((dtype, index) => ctx.from([0, 0, index + 1], { dtype }).subarray(1)),
      one,
    );
    expect(valuesOf(out)).toEqual(DTYPES.map((_, index) => index + 1));
  });

  test('vectors, void* and null arrive', () => {
    const [out, wide, pair] = [floats([0]), floats([1, 2, 3, 4]), ctx.from([10, 20], { dtype: 'float16' })];
    const results = [ctx.from(Int16Array.of(7)), null].map((anything) => {
      module.kernel('vectors')(out, wide, pair, anything, one);
      return out.itemSync();
    });
    expect(results).toEqual([31, 124]);
  });

  test('an array of structs can be passed as void*', () => {
    const out = floats([0]);
    module.kernel('ofStructs', ['float*', 'const void* points'])(out, floats([1, 2, 3, 4]), one);
    expect(out.itemSync()).toBe(4);
  });

  test('const orders launches across streams', () => {
    const [a, b, c] = [1, 2, 3].map((value) => ctx.from(Int32Array.of(value)));
    module.kernel('slowCopy')(a, b, { ...one, stream: ctx.createStream() });
    module.kernel('slowCopy')(b, c, { ...one, stream: ctx.createStream() });
    const [x, y] = [7, 8].map((value) => ctx.from(Int32Array.of(value)));
    const overwrite = module.kernel('overloaded(int*)');
    module.kernel('slowCopy')(x, y, { ...one, stream: ctx.createStream() });
    overwrite(x, { ...one, stream: ctx.createStream() });
    expect([c, y, x].map((buffer) => buffer.itemSync())).toEqual([1, 7, 1]);
  });
});

describe.skipIf(!hasCard || !hasNvcc)('compiled files', () => {
  const compiled = (name, kind) => {
    const path = join(folder, `${name}.${kind}`);
    execFileSync('nvcc', [
      `-${kind}`,
      `-arch=sm_${ctx.device.computeCapability}`,
      fixture(`${name}.cu`),
      '-o',
      path,
    ]);
    return openModule(ctx, path);
  };

  test.each(['ptx', 'cubin', 'fatbin'])(
    'a .%s has the types of its C++ kernels, and its variables',
    async (kind) => {
      const module = await compiled('stencil', kind);
      const [image, out] = [floats([3]), floats([0])];
      module.variable('weights', 'float32').write(new Array(9).fill(2));
      module.kernel('stencil')(image, out, 1, 1, one);
      expect(out.itemSync()).toBe(6);
      expect(() => module.kernel('stencil')(ctx.empty('float64', 1), out, 1, 1, one)).toThrow(
        failure('ERR_DTYPE'),
      );
    },
  );

  test.each(['ptx', 'cubin', 'fatbin'])(
    'an extern "C" kernel of a .%s takes a list, whose sizes are checked',
    async (kind) => {
      const [module, a] = [await compiled('sum', kind), floats([4])];
      const list = ['const float* a', 'const float* b', 'float* c'];
      expect(() => module.kernel('vectorAdd')).toThrow(failure('ERR_ARGUMENT', /8, 8, 8, 8 bytes/));
      expect(() => module.kernel('vectorAdd', [...list, 'int n'])).toThrow(
        failure('ERR_ARGUMENT', /parameter n.*8 bytes, got int/),
      );
      module.kernel('vectorAdd', [...list, 'size_t n'])(a, a, a, 1, one);
      expect(a.itemSync()).toBe(8);
    },
  );
});

const hasTriton = hasCard && spawnSync('python3', ['-c', 'import triton, torch']).status === 0;

test.skipIf(!hasTriton)('a kernel that Triton compiled runs from its PTX', async () => {
  const path = join(folder, 'triton.ptx');
  const { warps, sharedBytes } = JSON.parse(
    execFileSync('python3', ['-B', fixture('triton_scale.py'), path]),
  );
  const module = await openModule(ctx, path);
  // Triton adds pointers to scratch memory after the kernel's own parameters.
  const extra = module.kernels[0].parameters.slice(4);
  const scale = module.kernel('scale', [
    'const float* x',
    'float* y',
    'float factor',
    'int n',
    ...extra.map(() => 'void*'),
  ]);
  const [x, y] = [floats(ramp(3001)), ctx.empty('float32', 3001)];
  const args = [x, y, 0.5, 3001, ...extra.map(() => null)];
  scale(...args, { grid: 3, block: 32 * warps, sharedBytes });
  expect(valuesOf(y)).toEqual(ramp(3001).map((value) => value / 2));
  expect(() => scale(...args, { grid: 3, block: 32 })).toThrow(failure('ERR_RANGE', /compiled for/));
});

describe.skipIf(!hasCard || !hasNvcc)('compiling for this card', () => {
  test.skipIf(ctx.device.computeCapability !== 90)("Hopper's own instructions run", async () => {
    const sums = floats(new Array(512).fill(0));
    (await openModule(ctx, fixture('wgmma.cu'))).kernel('product')(sums, { grid: 1, block: 128 });
    expect(valuesOf(sums)).toEqual(new Array(512).fill(96));
  });

  test("an nvcc that doesn't know the card gives it PTX", async () => {
    vi.stubEnv('CUDACXX', writeOldNvcc([75]));
    onTestFinished(() => vi.unstubAllEnvs());
    const source = '__global__ void f(int* x) {\n#ifdef __CUDA_ARCH__\n*x = __CUDA_ARCH__;\n#endif\n}';
    const x = ctx.from(Int32Array.of(0));
    (await openModule(ctx, { source })).kernel('f')(x, one);
    expect(x.itemSync()).toBe(750);
  });

  test('a graph is ordered with a variable that is first asked for after its capture', async () => {
    const source = `
      __device__ int done;
      __global__ void slow() { for (long long start = clock64(); clock64() - start < 1 << 27;) {} done++; }`;
    const module = await ctx.scopeAsync(() => ctx.scopeAsync(() => openModule(ctx, { source })));
    const graph = ctx.capture(() => module.kernel('slow')(one));
    const done = module.variable('done');
    graph.launch({ stream: ctx.createStream() });
    expect(await done.item()).toBe(1);
  });
});
