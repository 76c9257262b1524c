import { type Context, type DeviceBuffer, WarpdockError } from '@warpdock/core';
import { sizeOf } from '@warpdock/core/extend';
import { CHUNK_BYTES, pumpIn } from './bytes/pump.js';
import type { ByteSource } from './bytes/source.js';
import { badFile } from './errors.js';
import type { ReadArrayOptions } from './options.js';
import { Parts } from './parts.js';
import { filled, finalShape } from './result.js';

/** Little-endian elements and nothing else. */
export async function readRaw(
  context: Context,
  source: ByteSource,
  options: ReadArrayOptions,
): Promise<DeviceBuffer> {
  const { name, file } = source;
  const { dtype } = options;
  if (!dtype)
    throw new WarpdockError('ERR_DTYPE', `${name}: raw binary states no dtype. Give it with --dtype.`);
  const shapeOf = (bytes: number): readonly number[] => {
    if (bytes % sizeOf(dtype) === 0) return finalShape(name, [bytes / sizeOf(dtype)], options);
    throw badFile(name, `expected a multiple of ${sizeOf(dtype)} bytes for ${dtype}, found ${bytes}.`);
  };

  if (file) {
    return filled(context.empty(dtype, shapeOf(file.size)), async (buffer) => {
      if ((await pumpIn(source, buffer, () => {})) < file.size)
        throw badFile(name, 'it shrank while it was being read.');
    });
  }
  const parts = new Parts();
  try {
    const chunk = new Uint8Array(CHUNK_BYTES);
    for (let count = await source.fill(chunk); count > 0; count = await source.fill(chunk)) {
      parts.add(context.from(chunk.subarray(0, count)));
    }
    return parts.join(context, dtype, shapeOf(source.position));
  } finally {
    parts.dispose();
  }
}
