// The inputs that jit adds to a call, and what the host does with them before and after its launch.
import { randomBytes } from 'node:crypto';
import type { BufferOf, Context, StreamOptions } from '@warpdock/core';
import { addGraphHook, holdBuffer, isCapturing, outsideCapture } from '@warpdock/core/extend';
import type { Extra } from '../ir/program.js';
import type { RecordTable } from '../lower/records.js';
import type { Specialised } from '../lower/specialise.js';
import { keyOfSeed } from '../numbers/random.js';
import { faultOf } from './fault.js';
import { printLog } from './log.js';
import type { Code } from './plan.js';
import { isBuffer, type Request } from './request.js';

let nextSeed: bigint | undefined;

function freshKey(): bigint {
  nextSeed ??= randomBytes(8).readBigUInt64LE();
  return keyOfSeed(nextSeed++);
}

/** A buffer that the host fills before each launch, and may read after it. */
interface Exchange {
  readonly buffer: BufferOf<'uint64'>;
  before(options: StreamOptions): void;
  after?(options: StreamOptions): void;
}

type Launch = (values: readonly unknown[]) => void;

const GRID_AXES: Readonly<Partial<Record<Extra, number>>> = { gridX: 0, gridY: 1, gridZ: 2 };

function valuesOf({ extras, program }: Code, request: Request, exchanges: Exchange[]): unknown[] {
  return extras.map((extra) => {
    const axis = GRID_AXES[extra];
    if (axis !== undefined) return request.dimensions?.grid[axis];
    if (extra === 'seed') return request.seed === undefined ? freshKey() : keyOfSeed(request.seed);
    exchanges.push(exchangeFor(extra, program as Specialised, request));
    return exchanges.at(-1)?.buffer;
  });
}

/** Calls `launch` with the values of the program's extras. If it leaves records, this waits for them. */
export function withExtras(code: Code, request: Request, launch: Launch): void {
  const { context, stream } = request;
  const exchanges: Exchange[] = [];
  const values = valuesOf(code, request, exchanges);
  if (exchanges.length > 0 && isCapturing(context)) {
    for (const { buffer, ...hook } of exchanges)
      addGraphHook(context, { ...hook, dispose: () => buffer.dispose() });
    launch(values);
    return;
  }
  try {
    for (const { before } of exchanges) before({ stream });
    launch(values);
    for (const { after } of exchanges) after?.({ stream });
  } finally {
    for (const { buffer } of exchanges) buffer.dispose();
  }
}

/** The same without blocking, for a context that the caller disposes of. */
export async function withExtrasLater(code: Code, request: Request, launch: Launch): Promise<void> {
  const exchanges: Exchange[] = [];
  const values = valuesOf(code, request, exchanges);
  for (const { before } of exchanges) before({});
  launch(values);
  await request.context.synchronize();
  for (const { after } of exchanges) after?.({});
}

function exchangeFor(extra: Extra, program: Specialised, { context, args, dimensions }: Request): Exchange {
  if (extra === 'log') return recordsIn(context, program.log, (fields) => printLog(program.log, fields));
  if (extra === 'seedBuffer') {
    const buffer = unscoped(context, 1);
    return { buffer, before: (options) => buffer.write(BigUint64Array.of(freshKey()), options) };
  }
  const shapes = args.map((arg) => (isBuffer(arg) ? arg.shape : []));
  return recordsIn(context, program.faults, (fields) => {
    if (fields[0] !== 0n && dimensions) throw faultOf(program, fields, dimensions, shapes);
  });
}

function recordsIn(
  context: Context,
  { length }: RecordTable<unknown>,
  use: (fields: BigUint64Array) => void,
): Exchange {
  const buffer = unscoped(context, length);
  return {
    buffer,
    before: (options) => buffer.write(new BigUint64Array(length), options),
    after: (options) => use(buffer.readSync(options)),
  };
}

/** It may have to last as long as a graph does. */
function unscoped(context: Context, length: number): BufferOf<'uint64'> {
  return outsideCapture(context, () => {
    using buffer = context.empty('uint64', length);
    return holdBuffer(buffer);
  });
}
