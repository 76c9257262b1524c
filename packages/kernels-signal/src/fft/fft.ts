// The four Fourier transforms.
import type { Shape, StreamOptions } from '@warpdock/core';
import { defineKernel, describeShape, type HostTensor, lengthOf, mismatch } from '@warpdock/core/extend';
import { FLOATS, type FloatBuffer } from '../floats.js';
import { planned } from '../planned.js';
import type { Launch } from './launch.js';
import { inverseOf, readComplex, writeComplex } from './ports.js';
import { inverseRealTransformOf, realTransformOf, type Sample } from './real.js';
import { type Kind, referenceOf } from './reference.js';
import { transformOf } from './transform.js';

export const LONGEST = 2 ** 28;

const OPTIONS = {
  n: {
    type: 'integer',
    optional: true,
    min: 1,
    max: LONGEST,
    summary: "The transform's length along the last axis. The input is cut short or padded with zeros to fit",
  },
  axes: { type: 'integer', default: 1, min: 1, max: 2, summary: 'How many of the last axes are transformed' },
} as const;

interface Options {
  readonly n: number | undefined;
  readonly axes: number;
}

/** The axes before the last, and the transform's length along the last. */
function layoutOf(
  name: string,
  kind: Kind,
  x: Shape,
  { n, axes }: Options,
): { outer: Shape; length: number } {
  const refuse = (expected: string, remedy = ''): Error =>
    mismatch('ERR_SHAPE', `${name} input x`, expected, `the shape ${describeShape(x)}`, remedy);
  if (!kind.takesReal && (x.at(-1) !== 2 || x.length < 2))
    throw refuse(
      'complex numbers, as a last axis of length 2',
      kind.isInverse ? '' : 'For real numbers, use rfft.',
    );
  const shape = kind.takesReal ? x : x.slice(0, -1);
  if (shape.length < axes) throw refuse(axes === 1 ? 'an axis to transform' : 'two axes to transform');
  const given = shape[shape.length - 1];
  const length = n ?? (kind.givesReal ? 2 * (given - 1) : given);
  if (length < 1) throw refuse('a length of at least 1 to transform', 'Give one with the option n.');
  if (axes === 2 && shape[shape.length - 2] === 0) throw refuse('at least one row to transform');
  if (Math.max(length, axes === 2 ? shape[shape.length - 2] : 0) > LONGEST)
    throw mismatch(
      'ERR_RANGE',
      `${name} input x`,
      `a length of at most ${LONGEST}`,
      `the shape ${describeShape(x)}`,
    );
  return { outer: shape.slice(0, -1), length };
}

const sample: Sample = ({ source }, row, index) => source[row][index] ?? 0;

function launchOf(
  name: string,
  kind: Kind,
  dtype: FloatBuffer['dtype'],
  length: number,
  columns = 1,
): Launch {
  return planned([name, kind.takesReal || kind.givesReal, dtype, length, columns], () => {
    const transform = { name, dtype, length };
    if (kind.takesReal) return realTransformOf(transform, sample, writeComplex);
    if (kind.givesReal) return inverseRealTransformOf(transform);
    const ports = kind.isInverse && inverseOf(readComplex, writeComplex, 1 / length);
    return transformOf({ ...transform, columns, ...ports });
  });
}

function transform(
  name: string,
  kind: Kind,
  x: FloatBuffer,
  out: FloatBuffer,
  given: Options,
  options: StreamOptions,
): void {
  const { outer, length } = layoutOf(name, kind, x.shape, given);
  const apply = (launch: Launch, source: FloatBuffer, target: FloatBuffer, rows: number): void =>
    launch(
      {
        source: source.reshape([rows, source.length / rows]),
        target: target.reshape([rows, target.length / rows]),
      },
      rows,
      options,
    );
  const rows = lengthOf(outer);
  const alongRows = (source: FloatBuffer): void =>
    apply(launchOf(name, kind, x.dtype, length), source, out, rows);
  const alongColumns = (source: FloatBuffer, target: FloatBuffer): void => {
    const height = outer[outer.length - 1];
    const complex = { isInverse: kind.isInverse, takesReal: false, givesReal: false };
    apply(launchOf(name, complex, x.dtype, height, source.length / rows / 2), source, target, rows / height);
  };

  if (given.axes === 1 || x.length === 0) alongRows(x);
  else if (kind.givesReal) {
    const between = x.context.empty(x.dtype, x.shape, options);
    alongColumns(x, between);
    alongRows(between);
  } else {
    alongRows(x);
    alongColumns(out, out);
  }
}

function define<const Name extends string>(name: Name, summary: string, kind: Kind) {
  const shapeOf = (lengths: readonly number[]): Shape => (kind.takesReal ? lengths : [...lengths, 2]);
  return defineKernel(import.meta.url, {
    name,
    summary,
    dtypes: FLOATS,
    inputs: [
      { name: 'x', ...(!kind.takesReal && { summary: 'Complex numbers, as a last axis of length 2' }) },
    ],
    options: OPTIONS,
    outputs: { out: {} },
    shape({ x }, options) {
      const { outer, length } = layoutOf(name, kind, x, options);
      if (kind.givesReal) return [...outer, length];
      return [...outer, kind.takesReal ? Math.floor(length / 2) + 1 : length, 2];
    },
    run: ({ x, out, ...given }, options) => transform(name, kind, x, out, given, options),
    examples: (size) => [
      {
        shapes: { x: shapeOf([Math.ceil(size / (kind.takesReal ? 256 : 512)), kind.givesReal ? 129 : 256]) },
      },
      { shapes: { x: shapeOf([Math.ceil(size / 1000), 6, 35]) }, options: { n: 37, axes: 2 } },
    ],
    reference: {
      all: ({ x }, options) =>
        referenceOf(
          kind,
          x as HostTensor<'float64'>,
          layoutOf(name, kind, x.shape, options).length,
          options.axes,
        ),
      // The error of each element follows the size of the whole row, so the tests of accuracy measure that.
      absolute: 2e-4,
    },
  });
}

const FORWARD = { isInverse: false, takesReal: false, givesReal: false };
const INVERSE = { ...FORWARD, isInverse: true };

/** Complex numbers are a last axis of length 2. Signs and scaling are NumPy's. */
export const fft = define('fft', 'Gives the discrete Fourier transform of complex numbers.', FORWARD);
export const ifft = define('ifft', 'Gives the inverse of fft.', INVERSE);
/** It gives the frequencies from 0 to half of the length, since the others mirror those. */
export const rfft = define('rfft', 'Gives the discrete Fourier transform of real numbers.', {
  ...FORWARD,
  takesReal: true,
});
/** Without `n`, it takes the length to be even. */
export const irfft = define('irfft', 'Gives the inverse of rfft.', { ...INVERSE, givesReal: true });
