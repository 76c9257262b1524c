import type { BufferOf, Context, DeviceBuffer, DType } from '@warpdock/core';
import { describeShape, mismatch, viewBytes } from '@warpdock/core/extend';
import { Collector } from './device/collector.js';
import { asArray } from './host/as-array.js';
import type { Contents, Request, StoredWhole } from './host/contents.js';
import { checkStatedDtype } from './host/convert.js';
import { finalShape } from './host/shape.js';
import { checkContext, Input } from './open.js';
import { checkOptions, type ReadArrayOptions, type Source } from './options.js';

/** Reads a file, or a stream, into a new buffer or into `into`. Host memory stays bounded whatever its size. */
export function readArray<D extends DType>(
  context: Context,
  source: Source,
  options: ReadArrayOptions & ({ readonly dtype: D } | { readonly into: BufferOf<D> }),
): Promise<DeviceBuffer<D>>;
export function readArray(
  context: Context,
  source: Source,
  options?: ReadArrayOptions,
): Promise<DeviceBuffer>;
export async function readArray(
  context: Context,
  source: Source,
  options: ReadArrayOptions = {},
): Promise<DeviceBuffer> {
  checkOptions('readArray', options);
  checkContext('readArray', context);
  const input = new Input('readArray', source, 'array', withTarget(context, options));
  const { request } = input;
  return input.read((contents) => {
    const { stored } = contents;
    if (stored) checkStatedDtype(request.name, stored.dtype, request.options);
    const isAsStored = stored && stored.dtype === (request.options.dtype ?? stored.dtype);
    return isAsStored ? readStored(context, stored, request) : readBatches(context, contents, request);
  });
}

/** `into` stands for a dtype and a shape. */
function withTarget(context: Context, options: ReadArrayOptions): ReadArrayOptions {
  const { into } = options;
  if (into === undefined) return options;
  // Refuses what isn't a live buffer.
  viewBytes(into);
  if (into.context !== context)
    throw mismatch('ERR_CONTEXT_MISMATCH', 'into', "a buffer of readArray's context", 'one of another');
  const { dtype = into.dtype, shape = into.shape } = options;
  if (dtype !== into.dtype) throw mismatch('ERR_DTYPE', 'into', dtype, into.dtype);
  if ([shape].flat().join() !== into.shape.join())
    throw mismatch('ERR_SHAPE', 'into', describeShape([shape].flat()), describeShape(into.shape));
  return { ...options, dtype, shape };
}

async function readStored(
  context: Context,
  { dtype, shape, fill }: StoredWhole,
  { name, options }: Request,
): Promise<DeviceBuffer> {
  const wanted = finalShape(name, shape, options.shape);
  const buffer = (options.into ?? context.empty(dtype, wanted)) as DeviceBuffer;
  try {
    await fill(buffer);
    return buffer;
  } catch (error) {
    if (!options.into) buffer.dispose();
    throw error;
  }
}

async function readBatches(context: Context, contents: Contents, request: Request): Promise<DeviceBuffer> {
  const collector = new Collector(context, request, '', contents.rows);
  try {
    for await (const column of asArray(contents, request)) collector.add(column);
    return (await collector.finish(contents.shape?.())).values;
  } finally {
    collector.dispose();
  }
}
