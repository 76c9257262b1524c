// From a checked call to what a back end is asked to do.
import type { Shape } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import type { Work } from '../layout/recipe.js';
import { SMALL } from '../numbers/kinds.js';
import { programFor } from './cache.js';
import { type Argument, classOf, isBuffer, type Method, type Request } from './request.js';
import { shapesOf } from './shapes.js';

export interface CallWork extends Work {
  readonly programKey: string;
  readonly resultShape: Shape;
}

/** A card moves 16 bytes at once, from an address that is a multiple of that. */
export const offsetOf = (arg: Argument | undefined): number =>
  isBuffer(arg) ? Number(arg.pointer & 15n) : 0;

export function workOf(method: Method, request: Request): CallWork {
  const { definition, reduction } = method;
  const { args, outs } = request;
  const isGrid = definition.kind === 'grid';
  const { elements, result: resultShape, domain, axes } = shapesOf(method, request);
  const { program, key: programKey } = programFor(definition, {
    args: args.map((arg) =>
      isBuffer(arg) ? { dtype: arg.dtype, rank: isGrid ? arg.shape.length : 0 } : classOf(arg),
    ),
    gridRank: isGrid ? elements.length : undefined,
    isLarge: [elements, ...args.filter(isBuffer).map(({ shape }) => shape)].some(isLarge),
    reduction,
  });
  return {
    program,
    programKey,
    resultShape,
    domain,
    axes,
    inputOffsets: args.map(offsetOf),
    outputOffsets: outs.map(offsetOf),
  };
}

/** An empty axis must not hide the length of the others. */
const isLarge = (shape: Shape): boolean => lengthOf(shape.filter((extent) => extent > 0)) >= SMALL;
