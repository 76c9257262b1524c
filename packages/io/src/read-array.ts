import type { BufferOf, Context, DeviceBuffer, DType } from '@warpdock/core';
import { describeShape, mismatch, viewBytes } from '@warpdock/core/extend';
import { collectArray } from './collect/array.js';
import { finalShape } from './columns/shape.js';
import type { Request, StoredWhole } from './contents.js';
import { checkContext, Input } from './input.js';
import { checkOptions, checkStatedDtype, type ReadArrayOptions, type Source } from './options.js';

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
    return isAsStored ? readStored(context, stored, request) : collectArray(context, contents, request);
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
