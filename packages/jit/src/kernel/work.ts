// From a checked call to what a back end is asked to do.
import type { Shape } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import type { Work } from '../layout/recipe.js';
import { type Classifier, classifierFor, classOf, floatDtypeOf } from '../lower/signature.js';
import { asksForLongIntegers } from '../lower/specialise.js';
import { SAFE32, SMALL } from '../numbers/kinds.js';
import { programFor } from './cache.js';
import { type Argument, isBuffer, type Method, type Request } from './request.js';
import { shapesOf } from './shapes.js';

export interface CallWork extends Work {
  readonly programKey: string;
  readonly resultShape: Shape;
  readonly classifier: Classifier;
}

/** A card moves 16 bytes at once, from an address that is a multiple of that. */
export const offsetOf = (arg: Argument | undefined): number =>
  isBuffer(arg) ? Number(arg.pointer & 15n) : 0;

export function workOf(method: Method, request: Request): CallWork {
  const { definition, reduction } = method;
  const { args, outs } = request;
  const isGrid = definition.kind === 'grid';
  const { elements, result: resultShape, domain, axes } = shapesOf(method, request);
  const buffers = args.filter(isBuffer);
  const dtypes = buffers.map(({ dtype }) => dtype);
  const floatDtype = floatDtypeOf(dtypes, definition.precision);
  const hasLongIntegers =
    definition.hasBigints ||
    asksForLongIntegers(definition) ||
    dtypes.some((dtype) => dtype.endsWith('int64')) ||
    args.some((arg) => typeof arg === 'bigint');
  const narrowest = floatDtype === 'float64' ? (definition.precision ?? floatDtype) : floatDtype;
  const classifier = classifierFor(narrowest, hasLongIntegers);
  const shapes = [elements, ...buffers.map(({ shape }) => shape)];
  // An elementwise function sees no positions and no lengths.
  const areShort = (lengths: readonly number[]): boolean =>
    narrowest !== 'float64' && (!isGrid || lengths.every((length) => length <= SAFE32.greatest));
  const { program, key: programKey } = programFor(definition, {
    args: args.map((arg) =>
      isBuffer(arg) ? { dtype: arg.dtype, rank: isGrid ? arg.shape.length : 0 } : classOf(classifier, arg),
    ),
    gridRank: isGrid ? elements.length : undefined,
    floatDtype,
    isLarge: shapes.some(isLarge),
    hasShortAxes: areShort(shapes.flat()),
    hasShortBuffers: areShort(buffers.map(({ length }) => length)),
    reduction,
  });
  return {
    program,
    programKey,
    resultShape,
    classifier,
    domain,
    axes,
    inputOffsets: args.map(offsetOf),
    outputOffsets: outs.map(offsetOf),
  };
}

/** An empty axis must not hide the length of the others. */
const isLarge = (shape: Shape): boolean => lengthOf(shape.filter((extent) => extent > 0)) >= SMALL;
