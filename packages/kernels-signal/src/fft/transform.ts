// A complex transform of any length, as a series of passes.
import type { StreamOptions } from '@warpdock/core';
import { deviceFunction, kernel } from '@warpdock/jit';
import { type Float, type FloatArray, powerOfTwoFrom } from '../floats.js';
import { type Complex, rootsOf, times } from './complex.js';
import { factorsOf, isSmooth, LARGEST_BUTTERFLY, primesOf } from './factors.js';
import type { Launch, WritePair } from './launch.js';
import { fitsOnePass, LEAST_LINES, TILE_LENGTHS } from './layout.js';
import { passOf } from './pass.js';
import {
  type Arrays,
  type Buffers,
  complexAt,
  inverseOf,
  type Read,
  readComplex,
  type Write,
  writeComplex,
} from './ports.js';
import { primePassOf } from './prime-pass.js';

export interface Transform {
  /** For profiles. */
  readonly name: string;
  readonly dtype: Float;
  readonly length: number;
  /** The number of transforms that are interleaved in a row. */
  readonly columns?: number;
  readonly read?: Read;
  readonly write?: Write;
}

export function transformOf(transform: Transform): Launch {
  const all = { columns: 1, read: readComplex, write: writeComplex, ...transform };
  // A convolution that fits in one block is the quicker way from a smaller prime on.
  const isShort = 2 * all.length <= TILE_LENGTHS[all.dtype];
  return isSmooth(all.length, isShort ? 127 : undefined) ? inPasses(all) : byConvolution(all);
}

/** A transform that hands the frequencies k and length - k to `writePair` together. */
export function pairedTransformOf(transform: Transform & { read: Read }, writePair: WritePair): Launch {
  const { name, dtype, length } = transform;
  if (fitsOnePass(length, dtype))
    return passOf({ ...transform, whole: length, done: 1, columns: 1, write: writeComplex, writePair });

  const first = transformOf(transform);
  const pairs = Math.floor(length / 2) + 1;
  const pair = kernel(
    ({ globalIdx }, source: FloatArray<2>, target: FloatArray<2>) => {
      const row = Math.floor(globalIdx.x / pairs);
      const k = globalIdx.x % pairs;
      if (row >= source.length) return;
      const [own, mirror] = [complexAt(source[row], k), complexAt(source[row], (length - k) % length)];
      writePair({ target } as Arrays, row, [k, 0], own, mirror);
    },
    { name, precision: dtype, uses: { length, pairs, writePair, complexAt } },
  );
  return (buffers, rows, options) => {
    using spectrum = buffers.source.context.empty(dtype, [rows, 2 * length], options);
    first({ ...buffers, target: spectrum }, rows, options);
    pair(spectrum, buffers.target, { threads: rows * pairs, ...options });
  };
}

function inPasses({ length: whole, read, write, ...common }: Required<Transform>): Launch {
  const { dtype, columns } = common;
  const primes = primesOf(whole).filter((prime) => prime > LARGEST_BUTTERFLY);
  const rest = primes.reduce((left, prime) => left / prime, whole);
  const isOne = columns === 1 && fitsOnePass(whole, dtype);
  const others = isOne ? [whole] : factorsOf(rest, TILE_LENGTHS[dtype] / LEAST_LINES);
  const lengths = rest === 1 && whole > 1 ? primes : [...primes, ...others];
  const passes = lengths.map((length, index) =>
    (index < primes.length ? primePassOf : passOf)({
      ...common,
      length,
      whole,
      done: lengths.slice(0, index).reduce((product, factor) => product * factor, 1),
      read: index === 0 ? read : readComplex,
      write: index === lengths.length - 1 ? write : writeComplex,
    }),
  );
  return chained(passes, dtype, whole * columns);
}

/** Each launch leaves rows of `length` complex numbers for the next. */
function chained(launches: readonly Launch[], dtype: Float, length: number): Launch {
  if (launches.length === 1) return launches[0];
  return (buffers, rows, options) => {
    let { source } = buffers;
    for (const [index, launch] of launches.entries()) {
      const target =
        index === launches.length - 1
          ? buffers.target
          : source.context.empty(dtype, [rows, 2 * length], options);
      launch({ ...buffers, source, target }, rows, options);
      if (index > 0) source.dispose();
      source = target;
    }
  };
}

/**
 * Bluestein's method: jk = (j² + k² - (k - j)²) / 2, so a transform is a convolution with the chirp e^(πi j² / length).
 * That can be padded to a convenient length. The rows of `chirps` are the chirp's conjugate, and the chirp's spectrum.
 */
function byConvolution({ name, dtype, length, columns, read, write }: Required<Transform>): Launch {
  const least = 2 * length - 1;
  const padded = Math.min(...[1, 3, 5].map((odd) => odd * powerOfTwoFrom(least / odd)));
  const root = rootsOf(2 * length, dtype);
  const makeChirp = kernel(
    ({ globalIdx: { x: i } }, conjugate: FloatArray, chirp: FloatArray) => {
      if (i >= padded) return;
      const j = Math.min(i, padded - i);
      const [re, im] = j < length ? root((j * j) % (2 * length)) : [0, 0];
      [conjugate[2 * i], conjugate[2 * i + 1]] = [re, im];
      [chirp[2 * i], chirp[2 * i + 1]] = [re, -im];
    },
    { name: `${name}.chirp`, precision: dtype, uses: { length, padded, root } },
  );

  const weighted = (value: Complex, chirps: FloatArray, place: number): Complex =>
    times(value, complexAt(chirps, Math.floor(place / columns)));
  const uses = { length, columns, read, write, readComplex, weighted, complexAt, times };
  const common = { name, dtype, length: padded, columns };
  const spectrumOf = transformOf({ ...common, columns: 1 });
  const forward = transformOf({
    ...common,
    read: deviceFunction(
      (arrays: Arrays, row: number, place: number): Complex =>
        place < length * columns ? weighted(read(arrays, row, place), arrays.chirps[0], place) : [0, 0],
      { uses },
    ),
  });
  const backward = transformOf({
    ...common,
    ...inverseOf(
      deviceFunction(
        (arrays: Arrays, row: number, place: number) =>
          weighted(readComplex(arrays, row, place), arrays.chirps[1], place),
        { uses },
      ),
      deviceFunction(
        (arrays: Arrays, row: number, place: number, value: Complex): void => {
          if (place < length * columns) write(arrays, row, place, weighted(value, arrays.chirps[0], place));
        },
        { uses },
      ),
      1 / padded,
    ),
  });
  const convolve = chained([forward, backward], dtype, padded * columns);

  return (buffers: Buffers, rows: number, options: StreamOptions) => {
    const { context } = buffers.source;
    using chirps = context.empty(dtype, [2, 2 * padded], options);
    using chirp = context.empty(dtype, 2 * padded, options);
    const flat = chirps.reshape([4 * padded]);
    makeChirp(flat.subarray(0, 2 * padded), chirp, { threads: padded, ...options });
    spectrumOf(
      { source: chirp.reshape([1, -1]), target: flat.subarray(2 * padded).reshape([1, -1]) },
      1,
      options,
    );
    convolve({ chirps, ...buffers }, rows, options);
  };
}
