// From a checked call to what a back end is asked to do.
import type { Shape } from '@warpdock/core';
import { isCapturing, lengthOf } from '@warpdock/core/extend';
import type { Work } from '../layout/recipe.js';
import {
  type Classifier,
  classifierFor,
  classOf,
  floatDtypeOf,
  GENERIC,
  type Signature,
} from '../lower/signature.js';
import { asksForLongIntegers, type Specialised } from '../lower/specialise.js';
import { SAFE32, SMALL } from '../numbers/kinds.js';
import { programFor } from './cache.js';
import { type Argument, firstOfSameMemory, isBuffer, type Method, type Request } from './request.js';
import { shapesOf } from './shapes.js';

/** All that is known of a call without compiling anything. */
export interface Call {
  readonly signature: Signature;
  readonly work: Omit<Work, 'program'>;
  readonly resultShapes: readonly Shape[];
  readonly classifier: Classifier;
}

/** A card moves 16 bytes at once, from an address that is a multiple of that. */
export const offsetOf = (arg: Argument | undefined): number =>
  isBuffer(arg) ? Number(arg.pointer & 15n) : 0;

export const needsSeedBuffer = ({ seed, context }: Request): boolean =>
  seed === undefined && isCapturing(context);

export function callOf(method: Method, request: Request): Call {
  const { definition, reduction } = method;
  const { args, outs, dimensions, isChecked } = request;
  const isIndexed = definition.kind !== 'elementwise';
  const { elements, result, domain, axes } = shapesOf(method, request);
  const resultShapes = definition.outputWidths.map((width) => (width ? [...result, width] : result));
  const buffers = args.filter(isBuffer);
  const dtypes = buffers.map(({ dtype }) => dtype);
  const floatDtype = floatDtypeOf(dtypes, definition.precision);
  const hasLongIntegers =
    definition.hasBigints ||
    asksForLongIntegers(definition) ||
    dtypes.some((dtype) => dtype.endsWith('int64')) ||
    args.some((arg) => typeof arg === 'bigint');
  const narrowest = floatDtype === 'float64' ? (definition.precision ?? floatDtype) : floatDtype;
  const classifier = definition.isGeneric
    ? GENERIC
    : classifierFor(narrowest, hasLongIntegers || dimensions !== undefined);
  const shapes = [elements, ...buffers.map(({ shape }) => shape)];
  // An elementwise function sees no positions and no lengths.
  const areShort = (lengths: readonly number[]): boolean =>
    narrowest !== 'float64' && (!isIndexed || lengths.every((length) => length <= SAFE32.greatest));
  const signature: Signature = {
    args: args.map((arg, index) =>
      isBuffer(arg)
        ? {
            dtype: arg.dtype,
            rank: isIndexed ? arg.shape.length : 0,
            first: dimensions ? firstOfSameMemory(args, index) : index,
          }
        : classOf(classifier, arg),
    ),
    gridRank: definition.kind === 'grid' ? elements.length : undefined,
    dimensions,
    floatDtype,
    isLarge: [...shapes, ...resultShapes].some(isLarge),
    hasElements: dimensions !== undefined && buffers.every(({ length }) => length > 0),
    hasShortAxes: areShort(shapes.flat()),
    hasShortBuffers: areShort(buffers.map(({ length }) => length)),
    reduction,
    isChecked,
    hasSeedBuffer: false,
  };
  let lengths = args.length;
  const rowLengths = args.flatMap((arg, buffer) => {
    if (!isIndexed || !isBuffer(arg) || arg.shape.length === 0) return [];
    lengths += arg.shape.length;
    return { buffer, input: lengths - 1, length: arg.shape.at(-1) as number };
  });
  const offsets = { inputOffsets: args.map(offsetOf), outputOffsets: outs.map(offsetOf) };
  return {
    signature,
    work: { symbol: method.symbol, rowLengths, domain, axes, ...offsets },
    resultShapes,
    classifier,
  };
}

export function programOf(
  method: Method,
  request: Request,
  { signature }: Call,
): { program: Specialised; key: string } {
  const usual = programFor(method, signature);
  const hasSeedBuffer = usual.program.extras.includes('seed') && needsSeedBuffer(request);
  return hasSeedBuffer ? programFor(method, { ...signature, hasSeedBuffer }) : usual;
}

/** An empty axis must not hide the length of the others. */
const isLarge = (shape: Shape): boolean => lengthOf(shape.filter((extent) => extent > 0)) >= SMALL;
