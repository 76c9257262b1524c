import { type BufferOf, type DType, WarpdockError } from '@warpdock/core';
import { describeShape } from '@warpdock/core/extend';
import type { Write } from '../bytes/sink.js';
import { cellFormatter } from '../host/cell.js';
import type { Progress } from '../options.js';

const VALUES_PER_CHUNK = 1 << 16;

/** `{"dtype", "shape", "data"}` with flat data, on one line. */
export async function writeJson(
  buffer: BufferOf<DType>,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  const format = cellFormatter(buffer.dtype);
  await write(`{"dtype":"${buffer.dtype}","shape":${JSON.stringify(buffer.shape)},"data":[`);
  await writeValues(buffer, write, onProgress, (value, index) => {
    const isNumber = typeof value === 'bigint' ? Number.isSafeInteger(Number(value)) : Number.isFinite(value);
    return `${index === 0 ? '' : ','}${isNumber ? format(value) : `"${value}"`}`;
  });
  await write(']}\n');
}

/** One row to a line. A one-dimensional buffer is a column. */
export async function writeDelimited(
  buffer: BufferOf<DType>,
  delimiter: string,
  write: Write,
  onProgress: Progress | undefined,
): Promise<void> {
  if (buffer.shape.length > 2) {
    throw new WarpdockError(
      'ERR_SHAPE',
      `A table has at most two axes, and this array has the shape ${describeShape(buffer.shape)}. ` +
        'Write it as .npy or .json.',
    );
  }
  const format = cellFormatter(buffer.dtype);
  const columns = buffer.shape[1] ?? 1;
  await writeValues(
    buffer,
    write,
    onProgress,
    (value, index) => format(value) + ((index + 1) % columns ? delimiter : '\n'),
  );
}

async function writeValues(
  buffer: BufferOf<DType>,
  write: Write,
  onProgress: Progress | undefined,
  toText: (value: number | bigint, index: number) => string,
): Promise<void> {
  const flat = buffer.reshape(buffer.length);
  for (let first = 0; first < flat.length; first += VALUES_PER_CHUNK) {
    const values = await flat.subarray(first, first + VALUES_PER_CHUNK).read();
    let text = '';
    for (let index = 0; index < values.length; index++)
      text += toText(values[index] as number | bigint, first + index);
    await write(text);
    onProgress?.(((first + values.length) * flat.byteLength) / flat.length, flat.byteLength);
  }
}
