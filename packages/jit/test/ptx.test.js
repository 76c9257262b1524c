// Without a card, ptxas can at least say that the driver will accept what the emitter writes.
import { DTYPES } from '@warpdock/core/extend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ModuleText } from '../dist/cuda/module-text.js';
import { INSTANCES } from '../dist/ir/operations.js';
import { elementwisePrograms, gridPrograms, numbers } from './support/programs.js';
import { complaintsAbout, described, ptxOf, wasBuiltWithCuda } from './support/ptx.js';

const dtypes = fc.constantFrom(...DTYPES);
const reductions = fc.constantFrom(undefined, undefined, 'sum', 'mean', 'min', 'max');
const options = { numRuns: Number(process.env.WARPDOCK_PROGRAMS ?? 40), endOnFailure: true };

describe.skipIf(!wasBuiltWithCuda)('ptxas assembles', () => {
  test('every operation', () => {
    const module = new ModuleText();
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
    ['elementwise', elementwisePrograms],
    ['grid', gridPrograms],
  ])('random %s functions', (kind, programs) => {
    const assembles = ({ source }, a, b, c, to, reduction) => {
      const args = [described(a, [40, 64]), described(b, [40, 64]), c];
      expect(complaintsAbout(ptxOf(kind, source, args, { to, reduction }))).toBe('');
    };
    fc.assert(
      fc.property(
        programs,
        dtypes,
        dtypes,
        numbers,
        fc.option(dtypes, { nil: undefined }),
        reductions,
        assembles,
      ),
      options,
    );
  });

  test('random layouts, past 2^32 elements too', () => {
    const shapes = fc.array(fc.constantFrom(1, 3, 4, 64, 1001, 2048), { minLength: 1, maxLength: 4 });
    const assembles = (shape, broadcast, a, b, offset, reduction, axis, isGrid) => {
      const narrower = shape.map((length, index) => ((broadcast >> index) & 1 ? 1 : length));
      const args = [described(a, shape, offset), described(b, narrower)];
      const source = isGrid
        ? `(p, a, b) => (a${shape.map((_, index) => `[p[${index}]]`).join('')} ?? 1) + b.length`
        : '(a, b) => ({ sum: a + b, less: a < b })';
      const chosen = reduction && axis < shape.length ? { axis } : {};
      expect(
        complaintsAbout(ptxOf(isGrid ? 'grid' : 'elementwise', source, args, { reduction, ...chosen })),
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
  test("has none of the user's names or text", () => {
    const source = `function zebraKernel(zebraInput) {
      zebraLoop: for (let zebraIndex = 0; zebraIndex < zebraInput; zebraIndex++) /* zebra */ break zebraLoop;
      return { 'zebra"; exit; //': zebraHelper(zebraInput) * ZEBRA };
    }`;
    const uses = { zebraHelper: (zebra) => Math.exp(zebra), ZEBRA: 2 };
    const ptx = ptxOf('elementwise', source, [described('float32', [9])], { uses });
    expect(ptx).toContain('.entry');
    expect(ptx).not.toMatch(/zebra/i);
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

  test('is the same for other lengths and other numbers', () => {
    const of = (length, number, reduction) =>
      ptxOf('elementwise', '(a, b) => a * b', [described('float32', [length]), number], { reduction });
    expect(of(1000, 0.5)).toBe(of(123_456_789, -7.25));
    expect(of(7, 2, 'sum')).toBe(of(123_456_789, -1000, 'sum'));
  });
});
