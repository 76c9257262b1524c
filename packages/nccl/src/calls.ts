// Checks each call's arguments, and stages its buffers. NCCL only ever sees new buffers, which nobody else can use yet. So it
// can run on its own thread and stream at any later time, and a call that fails or waits disturbs no other work.
import type { BufferOf, Context, DType, StreamOptions } from '@warpdock/core';
import {
  checkBuffer,
  checkOptions,
  describeShape,
  describeValue,
  FLOAT_DTYPES,
  mismatch,
} from '@warpdock/core/extend';
import { DATA_TYPES, OPS } from './library.js';
import type { Description, Operation } from './protocol.js';
import { checkWholeNumber } from './settings.js';

export interface Member {
  readonly context: Context;
  readonly rank: number;
  readonly size: number;
}

export interface Call {
  readonly operation: Operation;
  /** A copy of the input that isn't also the result. */
  readonly copy?: BufferOf<DType>;
  readonly result?: BufferOf<DType>;
}

const describe = (call: string, { dtype, shape }: BufferOf<DType>): Description => [
  call,
  dtype,
  describeShape(shape),
];

/** Calls that do no arithmetic send their data as bytes, so that they work for every dtype. */
const bytesOf = (x: BufferOf<DType>): [number, number] => [x.byteLength, DATA_TYPES.uint8];

function optionsOf(subject: string, options: unknown, ...names: string[]): [StreamOptions, unknown] {
  const given = checkOptions(subject, options, [...names, 'stream']);
  return [{ stream: given.stream } as StreamOptions, names[0] && given[names[0]]];
}

function reductionOf(subject: string, { dtype }: BufferOf<DType>, op: unknown): [type: number, op: number] {
  if (typeof op !== 'string' || !Object.hasOwn(OPS, op))
    throw mismatch('ERR_ARGUMENT', `${subject} op`, 'one of sum, mean, min, max', describeValue(op));
  const dtypes: readonly string[] = op === 'mean' ? FLOAT_DTYPES : Object.keys(DATA_TYPES);
  if (!dtypes.includes(dtype))
    throw mismatch(
      'ERR_DTYPE',
      `${subject} by ${op}`,
      `one of ${dtypes.join(', ')}`,
      dtype,
      'Cast it first.',
    );
  return [DATA_TYPES[dtype as keyof typeof DATA_TYPES], OPS[op as keyof typeof OPS]];
}

export function allReduce({ context }: Member, input: unknown, options: unknown): Call {
  const [onStream, op = 'sum'] = optionsOf('allReduce', options, 'op');
  const x = checkBuffer('allReduce', input, context);
  const reduction = reductionOf('allReduce', x, op);
  const result = x.clone(onStream);
  const parameters = [result.pointer, result.pointer, x.length, ...reduction];
  return {
    result,
    operation: { name: 'allReduce', parameters, description: describe(`allReduce by ${op}`, x) },
  };
}

export function allGather({ context, rank, size }: Member, input: unknown, options: unknown): Call {
  const [onStream] = optionsOf('allGather', options);
  const x: BufferOf<DType> = checkBuffer('allGather', input, context);
  const result: BufferOf<DType> = context.empty(x.dtype, [size, ...x.shape], onStream);
  const own = result.subarray(rank, rank + 1);
  own.copyFrom(x, onStream);
  const parameters = [own.pointer, result.pointer, ...bytesOf(x)];
  return { result, operation: { name: 'allGather', parameters, description: describe('allGather', x) } };
}

export function reduceScatter({ context, size }: Member, input: unknown, options: unknown): Call {
  const [onStream, op = 'sum'] = optionsOf('reduceScatter', options, 'op');
  const x = checkBuffer('reduceScatter', input, context);
  const reduction = reductionOf('reduceScatter', x, op);
  if (x.shape[0] !== size) {
    const expected = `a first axis of ${size}, with a part for each rank`;
    throw mismatch(
      'ERR_SHAPE',
      'reduceScatter',
      expected,
      describeShape(x.shape),
      'Use reshape to divide it.',
    );
  }
  const [copy, result] = [x.clone(onStream), context.empty(x.dtype, x.shape.slice(1), onStream)];
  const parameters = [copy.pointer, result.pointer, result.length, ...reduction];
  const description = describe(`reduceScatter by ${op}`, x);
  return { copy, result, operation: { name: 'reduceScatter', parameters, description } };
}

export function broadcast({ context, rank, size }: Member, input: unknown, options: unknown): Call {
  const [onStream, given = 0] = optionsOf('broadcast', options, 'root');
  const root = checkWholeNumber('broadcast root', given, 0, size - 1);
  const x = checkBuffer('broadcast', input, context);
  const result = rank === root ? x.clone(onStream) : context.empty(x.dtype, x.shape, onStream);
  const parameters = [result.pointer, result.pointer, ...bytesOf(x), root];
  const description = describe(`broadcast from rank ${root}`, x);
  return { result, operation: { name: 'broadcast', parameters, description } };
}

export function send({ context, size }: Member, input: unknown, options: unknown): Call {
  const [onStream, to] = optionsOf('send', options, 'to');
  const peer = checkWholeNumber('send to', to, 0, size - 1);
  const copy = checkBuffer('send', input, context).clone(onStream);
  const parameters = [copy.pointer, ...bytesOf(copy), peer];
  return { copy, operation: { name: 'send', parameters, peer, description: describe('a transfer', copy) } };
}

export function receive({ context, size }: Member, dtype: unknown, shape: unknown, options: unknown): Call {
  const [onStream, from] = optionsOf('receive', options, 'from');
  const peer = checkWholeNumber('receive from', from, 0, size - 1);
  const result = context.empty(dtype as DType, shape as number, onStream);
  const parameters = [result.pointer, ...bytesOf(result), peer];
  return {
    result,
    operation: { name: 'receive', parameters, peer, description: describe('a transfer', result) },
  };
}
