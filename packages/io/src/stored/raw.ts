import { WarpdockError } from '@warpdock/core';
import { lengthOf, sizeOf } from '@warpdock/core/extend';
import type { ByteSource } from '../bytes/source.js';
import { finalShape } from '../columns/shape.js';
import { numbersType } from '../columns/type.js';
import { type Contents, type Request, rowsPerBatch } from '../contents.js';
import { uploadBatches } from '../device/upload.js';
import { badFile } from '../errors.js';
import { batchOfArray, type HostBatch } from '../host/column.js';
import { viewAs } from '../host/values.js';
import { storedArray } from './array.js';

/** Little-endian elements and nothing else. */
export function openRaw(source: ByteSource, request: Request): Contents {
  const { name, purpose, options } = request;
  const { dtype } = options;
  if (!dtype)
    throw new WarpdockError('ERR_DTYPE', `${name}: raw binary states no dtype. Give it with --dtype.`);
  const shapeOf = (bytes: number): readonly number[] => {
    if (bytes % sizeOf(dtype) === 0) return finalShape(name, [bytes / sizeOf(dtype)], options.shape);
    throw badFile(name, `expected a multiple of ${sizeOf(dtype)} bytes for ${dtype}, found ${bytes}.`);
  };
  if (source.size !== undefined)
    return storedArray('raw', source, { dtype, shape: shapeOf(source.size) }, request);

  const type = numbersType(dtype, purpose === 'array' ? [] : [options.shape ?? []].flat().slice(1));
  const rowBytes = lengthOf(type.rowShape) * sizeOf(dtype) || 1;
  async function* batches(): AsyncGenerator<HostBatch> {
    for (let isLast = false; !isLast; ) {
      const bytes = new Uint8Array(rowsPerBatch(rowBytes) * rowBytes);
      const count = await source.fill(bytes);
      isLast = count < bytes.length;
      if (isLast) shapeOf(source.position);
      yield batchOfArray(type, count / rowBytes, viewAs(type.dtype, bytes.subarray(0, count)));
    }
  }
  return { format: 'raw', isArray: true, batches: (work) => uploadBatches(work, batches()) };
}
