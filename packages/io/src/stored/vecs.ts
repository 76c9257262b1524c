// The files of the nearest-neighbour benchmarks, where each vector follows its own length, an int32.
import { sizeOf } from '@warpdock/core/extend';
import type { ByteSource } from '../bytes/source.js';
import { ARRAY_COLUMN, numbersType } from '../columns/type.js';
import { type Contents, rowsPerBatch } from '../contents.js';
import { uploadBatches } from '../device/upload.js';
import { badFile, cutShort } from '../errors.js';
import { batchOfArray, type HostBatch } from '../host/column.js';
import { viewAs } from '../host/values.js';
import { MAX_VECTOR_LENGTH } from '../limits.js';
import { summaryOf } from './array.js';

const DTYPES = { fvecs: 'float32', ivecs: 'int32', bvecs: 'uint8' } as const;
const PREFIX_BYTES = 4;

export async function openVecs(format: keyof typeof DTYPES, source: ByteSource): Promise<Contents> {
  const { name, size } = source;
  const start = await source.peek(PREFIX_BYTES);
  const width = start.length === PREFIX_BYTES ? start.readInt32LE() : 0;
  if (start.length > 0 && (width < 1 || width > MAX_VECTOR_LENGTH))
    throw badFile(
      name,
      `it is not a .${format} file: expected a first vector of 1 to ${MAX_VECTOR_LENGTH} values, got ${width}.`,
    );
  const type = numbersType(DTYPES[format], [width]);
  const rowBytes = width * sizeOf(type.dtype);
  const stride = PREFIX_BYTES + rowBytes;
  const checkWhole = (bytes: number): void => {
    if (bytes % stride !== 0)
      throw cutShort(name, `its ${bytes} bytes aren't whole vectors of ${width} values`);
  };
  if (size !== undefined) checkWhole(size);
  const total = size === undefined ? undefined : size / stride;

  async function* batches(): AsyncGenerator<HostBatch> {
    for (let done = 0, isLast = false; !isLast; ) {
      const bytes = Buffer.allocUnsafeSlow(Math.min(rowsPerBatch(stride), (total ?? Infinity) + 1) * stride);
      const count = await source.fill(bytes);
      const rows = Math.floor(count / stride);
      for (let row = 0; row < rows; row++) {
        const length = bytes.readInt32LE(row * stride);
        if (length !== width)
          throw badFile(
            name,
            `vector ${done + row + 1} has ${length} values, and those before it have ${width}.`,
          );
        bytes.copyWithin(row * rowBytes, row * stride + PREFIX_BYTES, (row + 1) * stride);
      }
      checkWhole(source.position);
      done += rows;
      isLast = count < bytes.length;
      yield batchOfArray(type, rows, viewAs(type.dtype, bytes.subarray(0, rows * rowBytes)));
    }
  }
  const contents: Contents = {
    format,
    isArray: true,
    rows: total,
    bytes: size,
    batches: (work) => uploadBatches(work, batches()),
  };
  if (total === undefined) return contents;
  const columns = [summaryOf(ARRAY_COLUMN, { dtype: type.dtype, shape: [total, width] })];
  return { ...contents, summary: async () => ({ rows: total, columns }) };
}
