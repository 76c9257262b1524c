// Without a card, ptxas can at least say that the driver will accept what the emitter writes.
import { DTYPES } from '@warpdock/core/extend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ModuleText } from '../dist/cuda/module-text.js';
import { INSTANCES } from '../dist/ir/operations.js';
import { numbers, programsOf } from './support/programs.js';
import { complaintsAbout, described, ptxOf, wasBuiltWithCuda } from './support/ptx.js';
import { threadPrograms } from './support/thread-programs.js';
import { BigintWriter, MixedWriter, Writer } from './support/writers.js';

const dtypes = fc.constantFrom(...DTYPES);
const reductions = fc.constantFrom(undefined, undefined, 'sum', 'mean', 'min', 'max');
const options = { numRuns: Number(process.env.WARPDOCK_PROGRAMS ?? 40), endOnFailure: true };

describe.skipIf(!wasBuiltWithCuda)('ptxas assembles', () => {
  test('every operation', () => {
    const module = new ModuleText(75, false);
    for (const instance of INSTANCES) {
      const operands = instance.operands.map((_, index) => `%in${index}`);
      const registers = instance.operands
        .map((type, index) => `.reg .${type} ${operands[index]};`)
        .join('\n');
      const text = instance.ptx
        ? `${instance.ptx} %out, ${operands.join(', ')};`
        : module.apply(instance, '%out', operands);
      module.addEntry(
        `.entry of_${instance.name}() {\n${registers}\n.reg .${instance.result} %out;\n${text}\nret;\n}`,
      );
    }
    expect(complaintsAbout(String(module))).toBe('');
    expect(complaintsAbout(String(module), 'sm_90')).toBe('');
  });

  test.each([
    ['elementwise', fc.oneof(...[Writer, MixedWriter, BigintWriter].map((writer) => programsOf(writer)))],
    ['grid', fc.oneof(programsOf(Writer, true), programsOf(MixedWriter, true))],
  ])('random %s functions', (kind, programs) => {
    const assembles = ({ source }, a, b, c, s, to, reduction) => {
      const args = [described(a, [40, 64]), described(b, [40, 64]), c, described(s, [40, 64])];
      expect(complaintsAbout(ptxOf(kind, source, args, { to, reduction }))).toBe('');
    };
    fc.assert(fc.property(programs, dtypes, dtypes, numbers, dtypes, dtypes, reductions, assembles), options);
  });

  test('random kernels', () => {
    const assembles = ({ source }, block, rows) => {
      const args = [[64], [rows, 8], [rows, 8], [4], [4], [4]].map((shape) => described('int32', shape));
      expect(complaintsAbout(ptxOf('kernel', source, [...args, 2], { block }))).toBe('');
    };
    fc.assert(
      fc.property(threadPrograms, fc.constantFrom(1, 33, 64), fc.constantFrom(64, 2 ** 31), assembles),
      options,
    );
  });

  test.each(['int32', 'uint32', 'int64', 'uint64', 'float32', 'float64'])(
    'atomics, sums and draws of %s',
    (dtype) => {
      const source = `({ lane, shared, blockMax, blockScan, atomicAdd, atomicMin, atomicExchange, atomicCompareExchange }, x) => {
      for (const array of [x, shared(x.dtype, 9)]) {
        for (const atomic of [atomicAdd, atomicMin, atomicExchange]) x[1] += atomic(array, lane, blockMax(x[lane]));
        console.log(atomicCompareExchange(array, 0, blockScan(x[lane]), randomNormal() + Math.random()));
      }
    }`;
      for (const capability of [75, 90])
        expect(
          complaintsAbout(
            ptxOf('kernel', source, [described(dtype, [64])], { capability }),
            `sm_${capability}`,
          ),
        ).toBe('');
    },
  );

  test('random layouts, past 2^32 elements too', () => {
    const shapes = fc.array(fc.constantFrom(1, 3, 4, 64, 1001, 2048), { minLength: 1, maxLength: 4 });
    const assembles = (shape, broadcast, a, b, offset, reduction, axis, isGrid) => {
      const narrower = shape.map((length, index) => ((broadcast >> index) & 1 ? 1 : length));
      const args = [described(a, shape, offset), described(b, narrower)];
      const source = isGrid
        ? `(p, a, b) => (a${shape.map((_, index) => `[p[${index}]]`).join('')} ?? 1) + b.length`
        : '(a, b) => ({ sum: a + b, less: a < b })';
      const chosen = reduction && axis < shape.length ? { axis } : {};
      // No default dtype holds both a negative sum and one beyond int64.
      const to = [a, b].includes('uint64') ? 'float64' : undefined;
      expect(
        complaintsAbout(ptxOf(isGrid ? 'grid' : 'elementwise', source, args, { reduction, to, ...chosen })),
      ).toBe('');
    };
    const offsets = fc.constantFrom(0, 0, 8);
    fc.assert(
      fc.property(
        shapes,
        fc.nat(15),
        dtypes,
        dtypes,
        offsets,
        reductions,
        fc.nat(4),
        fc.boolean(),
        assembles,
      ),
      { ...options, numRuns: 2 * options.numRuns },
    );
  });

  test('a function with so many costly operations that they are called, not written out', () => {
    const source = `(x) => ${Array.from({ length: 60 }, (_, i) => `Math.sin(x + ${i}) * x ** ${i}.5`).join(' + ')}`;
    const ptx = ptxOf('elementwise', source, [described('float64', [100])]);
    expect(ptx).toMatch(/call \(%\w+\), pow_f64/);
    expect(complaintsAbout(ptx)).toBe('');
  });
});

describe.skipIf(!wasBuiltWithCuda)('the PTX', () => {
  test("has none of the user's text but the kernel's name", () => {
    const source = `function zebraKernel(zebraInput) {
      zebraLoop: for (let zebraIndex = 0; zebraIndex < zebraInput; zebraIndex++) /* zebra */ break zebraLoop;
      return { 'zebra"; exit; //': zebraHelper(zebraInput) * ZEBRA };
    }`;
    const uses = { zebraHelper: (zebra) => Math.exp(zebra), ZEBRA: 2 };
    const ptx = ptxOf('elementwise', source, [described('float32', [9])], { uses });
    expect(ptx.match(/.*zebra\w*/gi)).toEqual(['.visible .entry zebraKernel_map']);
  });

  test('waits for earlier kernels only where it may start before they end', () => {
    const args = [described('float32', [9])];
    const early = ptxOf('elementwise', '(a) => Math.sin(a)', args, { capability: 90 });
    expect(early).toMatch(/\.entry[^{]*\{(\s*\.reg.*)*\s*griddepcontrol\.wait;/);
    expect(complaintsAbout(early, 'sm_90')).toBe('');
    for (const ordinary of [
      ptxOf('elementwise', '(a) => a', args, { capability: 89 }),
      ptxOf('elementwise', '(a) => a', args, { capability: 90, reduction: 'sum' }),
      ptxOf('grid', '([i], a) => a[i]', args, { capability: 90 }),
    ])
      expect(ordinary).not.toContain('griddepcontrol');
  });

  const [row, image] = [described('float32', [10 ** 6]), described('float32', [8192, 8192])];
  const FLOAT64 = /^\s*[a-z]\S*\.f64/m;
  test.each([
    ['(x, n) => x * (1 / n) + Math.sqrt(n)', row, 123456789],
    ['(x, least) => Math.max(x, least)', row, 0.1],
    ['(x, most) => (x > most ? most : x)', row, 1e9],
    ['(x, lo, hi, n) => Math.floor(((x - lo) / (hi - lo)) * n)', row, 0, 255, 10],
    ['(x, n) => Math.round(x * 10 ** n) / 10 ** n', row, 2],
    ['(x, n) => (n / 2 > 1 ? x : Math.floor(x) % n)', row, 3],
    ['(x) => (x > 0 ? 1e9 : (x * 255) & 255)', row],
    ['(x) => (x > 0 ? 1 : 0)', described('float16', [100])],
    ['(x) => { let n = 0; for (; x > 1; n++) x /= 2; return n; }', row],
    [
      '(x, n) => { let s = 0; for (let i = 0; i < n; i++) s += Math.exp((-x * (i + 0.5)) / n); return s; }',
      row,
      99,
    ],
    ['([i], x, s) => x[Math.floor(i * s)] * (i / x.length)', row, 0.3],
    ['([i], x) => x[i] * Math.log((Math.imul(i, 40503) >>> 9) + 0.5)', described('float32', [10 ** 9])],
    ['([i], x) => (x[i] > 0 ? i : -1)', row],
    ['([y, x], p, r) => (Math.sqrt(x * x + y * y) < r ? p[y][x] : 0)', image, 30.5],
    [
      '([y, x], p, r) => { let t = 0; for (let d = -r; d <= r; d++) t += p[y][x + d] ?? 0; return t / (2 * r + 1); }',
      image,
      2,
    ],
  ])('has no float64 for %s on narrow floats', (source, ...args) => {
    expect(ptxOf(source.startsWith('([') ? 'grid' : 'elementwise', source, args)).not.toMatch(FLOAT64);
  });

  test('has float64 for integer data, unless float32 is asked for', () => {
    const of = (precision) =>
      ptxOf('elementwise', '(n) => Math.sqrt(n / 3)', [described('int32', [9])], { precision });
    expect(of(undefined)).toMatch(FLOAT64);
    expect(of('float32')).not.toMatch(FLOAT64);
  });

  test('is the same for other lengths and other numbers', () => {
    const of = (length, number, reduction) =>
      ptxOf('elementwise', '(a, b) => a * b', [described('float32', [length]), number], { reduction });
    expect(of(1000, 0.5)).toBe(of(123_456_789, -7.25));
    expect(of(7, 2, 'sum')).toBe(of(123_456_789, -1000, 'sum'));
  });
});

describe.skipIf(!wasBuiltWithCuda)("a kernel's PTX", () => {
  const ptxFor = (body, length = 4096, offset = 0) => {
    const source = `({ threadIdx: { x: t }, globalIdx: { x: i }, shared, syncThreads, shuffle, ballot }, x, out) => { ${body} }`;
    return ptxOf('kernel', source, [described('float32', [length], offset), described('float32', [length])]);
  };
  const count = (ptx, pattern) => ptx.match(new RegExp(pattern, 'g'))?.length ?? 0;

  test('tracks no lanes in a loop that a whole warp leaves together', () => {
    const loop = (condition) =>
      ptxFor(`let v = x[i]; while (${condition}) v = shuffle(v, t + 1) / 2; out[i] = v;`);
    expect(count(loop('ballot(v > 1) !== 0'), 'vote')).toBe(1);
    expect(count(loop('ballot(v > 1) >>> t !== 0'), 'vote')).toBeGreaterThan(1);
  });

  test('has no check that the ranges or a condition rule out', () => {
    const ptx = ptxFor(`const tile = shared('float32', [256, 3]);
      if (i >= x.length) return;
      for (let k = 0; k < 3; k++) tile[t][k] = x[i];
      syncThreads();
      if (t < 100) x[i] = tile[t + 156][t % 3];`);
    // They are for the two conditions, and the loop that clears the tile.
    expect(count(ptx, 'setp')).toBe(3);
  });

  test('keeps a local array in registers, unless an index is unknown', () => {
    const using = (index) =>
      ptxFor(
        `const a = new Float32Array(100); for (let k = 0; k < 100; k++) a[k] = x[k]; out[i] = a[${index}];`,
      );
    expect([using(7), using('t')].map((ptx) => ptx.includes('.local'))).toEqual([false, true]);
  });

  test('unrolls a triangle that would be too long if all its rounds were like the first', () => {
    const ptx = ptxFor(`const a = new Float32Array(64);
      for (let k = 0; k < 64; k++) a[k] = x[k];
      for (let k = 0; k < 64; k++) for (let j = k + 1; j < 64; j++) a[j] += a[k] * a[j];
      out[i] = a[63];`);
    expect(ptx).not.toContain('.local');
  });

  test('moves four neighbours at once, if they are aligned', () => {
    const body = 'for (let k = 0; k < 4; k++) if (4 * i + k < out.length) out[4 * i + k] = 2 * x[4 * i + k];';
    const accesses = (ptx) => ptx.match(/(ld|st)\.global\S*/g);
    expect(accesses(ptxFor(body))).toEqual(['ld.global.nc.v4.f32', 'st.global.v4.f32']);
    expect(accesses(ptxFor(body, 4096, 8))).toEqual([
      'ld.global.nc.v2.f32',
      'ld.global.nc.v2.f32',
      'st.global.v4.f32',
    ]);
    expect(count(ptxFor(body, 4095), 'global.*\\.v')).toBe(0);
  });

  test('checks each of the elements of a buffer whose length is no multiple', () => {
    expect(count(ptxFor('out[0] = x[0] + x[2];', 1), 'setp')).toBe(3);
  });

  test("doesn't read a buffer that it writes through the constant cache", () => {
    expect(ptxFor('out[i] += x[i];').match(/ld\.global\S*/g)).toEqual(['ld.global.f32', 'ld.global.nc.f32']);
  });

  test.each([
    ['x[0] + 1e-5', true],
    ['fma(x[0], x[0], fma(x[1], x[1], 0.01))', true],
    ['x[0] + 1e-39', false],
    ['x[0] * x[0]', false],
    ['fma(x[0], x[1], fma(x[1], x[1], 0.01))', false],
  ])('knows whether %s is never subnormal: %s', (operand, isNormal) => {
    expect(ptxFor(`out[i] = rsqrt(${operand});`).includes('rsqrt.approx.ftz')).toBe(isNormal);
  });

  test('has no float64 for float32 data', () => {
    expect(
      ptxFor('let sum = 0; for (const v of x) sum += v * randomNormal(); out[i] = sum / x.length + t / 3;'),
    ).not.toMatch(/f64/);
  });
});
