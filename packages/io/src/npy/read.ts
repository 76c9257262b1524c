import type { Context, DeviceBuffer } from '@warpdock/core';
import { describeShape, sizeOf } from '@warpdock/core/extend';
import { pumpIn } from '../bytes/pump.js';
import type { ByteSource } from '../bytes/source.js';
import { badFile } from '../errors.js';
import type { ReadArrayOptions } from '../options.js';
import { checkStatedDtype, filled, finalShape } from '../result.js';
import { readFortranOrder } from './fortran.js';
import { type NpyHeader, readHeader } from './header.js';

export async function readNpy(
  context: Context,
  source: ByteSource,
  options: ReadArrayOptions,
): Promise<DeviceBuffer> {
  const header = await readHeader(source, options.dtype);
  const { dtype, shape, dataBytes } = header;
  checkStatedDtype(source.name, dtype, options);
  const checkSize = (found: number): void => {
    if (found === dataBytes) return;
    const verdict = found < dataBytes ? 'The file is cut short.' : 'It may hold more than one array.';
    const expected = `${dataBytes} bytes of data for the shape ${describeShape(shape)} of ${dtype}`;
    throw badFile(source.name, `expected ${expected}, found ${found}. ${verdict}`);
  };
  if (source.file) checkSize(source.file.size - source.position);

  const mend = (chunk: Uint8Array): void => toLittleEndian(chunk, header);
  const isReordered =
    header.isFortranOrder && dataBytes > 0 && shape.filter((extent) => extent > 1).length > 1;
  return filled(context.empty(dtype, finalShape(source.name, shape, options)), async (buffer) => {
    if (isReordered) return readFortranOrder(source, buffer, shape, mend, checkSize);
    let found = await pumpIn(source, buffer, mend);
    for await (const extra of source.chunks()) found += extra.length;
    checkSize(found);
  });
}

function toLittleEndian(chunk: Uint8Array, { dtype, isBigEndian }: NpyHeader): void {
  if (!isBigEndian) return;
  const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  const size = sizeOf(dtype);
  if (size === 2) bytes.swap16();
  else if (size === 4) bytes.swap32();
  else if (size === 8) bytes.swap64();
}
