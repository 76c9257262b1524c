// Every convolution as one of images, with the axes before them and the axes after them each merged into one.
import type { Shape } from '@warpdock/core';
import { describeShape, lengthOf, mismatch } from '@warpdock/core/extend';

export const MODES = ['same', 'full', 'valid'] as const;
export type Mode = (typeof MODES)[number];

export interface Axis {
  readonly length: number;
  /** The number of weights along it. */
  readonly taps: number;
  readonly resultLength: number;
  /** How far the first result's window reaches before the start. */
  readonly lead: number;
}

export interface Geometry {
  readonly images: number;
  readonly down: Axis;
  readonly across: Axis;
  readonly channels: number;
  readonly resultShape: Shape;
}

const LONGEST = 2 ** 26;
/** The kernels count positions in 32 bits. */
const MOST_POSITIONS = 2 ** 30;

export function geometryOf(x: Shape, weights: Shape, mode: Mode, axis: number | undefined): Geometry {
  const rank = weights.length;
  if ((rank !== 1 && rank !== 2) || lengthOf(weights) === 0)
    throw mismatch(
      'ERR_SHAPE',
      'convolve input weights',
      'one or two axes, and some elements',
      describeShape(weights),
    );
  if (x.length < rank)
    throw mismatch(
      'ERR_SHAPE',
      'convolve input x',
      `at least as many axes as the weights ${describeShape(weights)}`,
      describeShape(x),
    );
  const first = axis === undefined ? x.length - rank : axis < 0 ? axis + x.length : axis;
  if (first < 0 || first + rank > x.length)
    throw mismatch(
      'ERR_RANGE',
      'convolve option axis',
      `one from 0 to ${x.length - rank}`,
      String(axis),
      "It is where the weights' axes start.",
    );

  const axes = weights.map((taps, index): Axis => {
    const length = x[first + index];
    if (mode === 'valid' && taps > length)
      throw mismatch(
        'ERR_SHAPE',
        'convolve input weights',
        `none longer than x ${describeShape(x)} in the mode valid`,
        describeShape(weights),
      );
    const lead = { same: Math.floor(taps / 2), full: taps - 1, valid: 0 }[mode];
    const resultLength = { same: length, full: length && length + taps - 1, valid: length - taps + 1 }[mode];
    return { length, taps, resultLength, lead };
  });
  const [before, after] = [x.slice(0, first), x.slice(first + rank)];
  const resultShape = [...before, ...axes.map(({ resultLength }) => resultLength), ...after];
  const untouched = (length: number): Axis => ({ length, taps: 1, resultLength: length, lead: 0 });
  const [outer, inner] = [lengthOf(before), lengthOf(after)];
  const geometry =
    rank === 2
      ? { images: outer, down: axes[0], across: axes[1], channels: inner, resultShape }
      : { images: 1, down: untouched(outer), across: axes[0], channels: inner, resultShape };
  if (spanOf(geometry) > LONGEST) {
    const expected = `weights that reach over at most ${LONGEST} elements of x`;
    throw mismatch('ERR_RANGE', 'convolve input weights', expected, String(spanOf(geometry)));
  }
  const { down, channels } = geometry;
  const signal = (down.taps > 1 ? down.resultLength + down.taps : 1) * pitchOf(geometry);
  if (Math.max(signal, geometry.images * down.length * channels) > MOST_POSITIONS) {
    const expected = `at most ${MOST_POSITIONS} rows, and as many elements in one signal or image with its margins`;
    throw mismatch(
      'ERR_RANGE',
      'convolve input x',
      expected,
      `the shape ${describeShape(x)}`,
      'Convolve it in parts.',
    );
  }
  return geometry;
}

/** The length of an image's row, with all that its windows reach on either side. */
export const pitchOf = ({ across }: Geometry): number => across.resultLength + across.taps - 1;

/** From the first element of a window to its last, if such rows lie end to end. */
export const spanOf = (geometry: Geometry): number =>
  (geometry.down.taps - 1) * pitchOf(geometry) + geometry.across.taps;
