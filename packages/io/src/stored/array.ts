// An array whose elements lie in a file as they do in memory, or nearly.
import type { DeviceBuffer, DType, Shape } from '@warpdock/core';
import { describeShape, lengthOf, sizeOf } from '@warpdock/core/extend';
import type { ByteSource } from '../bytes/source.js';
import { pumpIn } from '../device/pump.js';
import { badFile } from '../errors.js';
import type { Format } from '../format.js';
import { ARRAY_COLUMN, type Batch, batchOfArray } from '../host/column.js';
import { type ColumnSummary, type Contents, type Request, rowsPerBatch } from '../host/contents.js';
import { noRows } from '../host/shape.js';
import { bufferOf, viewAs } from '../host/values.js';
import { fillFromColumnOrder, rowsFromColumnOrder } from './fortran.js';

export interface Layout {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly isBigEndian?: boolean;
  readonly isFortranOrder?: boolean;
}

/** The bytes of a batch stay below this, however many rows a chunk has. */
const MAX_BATCH_BYTES = 2 ** 30;

/** `source` stands at the first element. */
export function storedArray(
  format: Format,
  source: ByteSource,
  layout: Layout,
  request: Request,
  name = ARRAY_COLUMN,
): Contents {
  const { dtype, shape, isFortranOrder } = layout;
  const dataBytes = lengthOf(shape) * sizeOf(dtype);
  const start = source.position;
  const checkSize = (found: number): void => {
    if (found === dataBytes) return;
    const verdict = found < dataBytes ? 'The file is cut short.' : 'It may hold more than one array.';
    const expected = `${dataBytes} bytes of data for the shape ${describeShape(shape)} of ${dtype}`;
    throw badFile(source.name, `expected ${expected}, found ${found}. ${verdict}`);
  };
  const checkEnd = async (): Promise<void> => {
    for await (const _ of source.chunks());
    checkSize(source.position - start);
  };
  const openRest = async () => {
    const file = await source.rest();
    checkSize(file.size);
    return file;
  };
  if (source.size !== undefined) checkSize(source.size - start);
  const mend = (chunk: Uint8Array): void => toLittleEndian(chunk, layout);
  const isReordered = isFortranOrder && dataBytes > 0 && shape.filter((extent) => extent > 1).length > 1;

  async function fill(buffer: DeviceBuffer): Promise<void> {
    if (isReordered) return fillFromColumnOrder(await openRest(), buffer, shape, mend);
    await pumpIn(source, buffer, mend);
    await checkEnd();
  }

  async function* batches(): AsyncGenerator<Batch> {
    if (shape.length === 0 && request.purpose !== 'array') throw noRows(source.name);
    const [total = 1, ...rowShape] = shape;
    const rowBytes = lengthOf(rowShape) * sizeOf(dtype);
    // A batch that is a whole chunk needn't be copied again.
    const step = Math.min(
      request.options.rows ?? rowsPerBatch(rowBytes),
      rowsPerBatch(rowBytes, MAX_BATCH_BYTES),
    );
    const file = isReordered ? await openRest() : undefined;
    let done = 0;
    do {
      const rows = Math.min(step, total - done);
      const bytes = new Uint8Array(rows * rowBytes);
      if (file) await rowsFromColumnOrder(file, bytes, shape, done, rows, sizeOf(dtype));
      else if ((await source.fill(bytes)) < bytes.length) await checkEnd();
      mend(bytes);
      done += rows;
      if (!file && done === total) await checkEnd();
      yield batchOfArray({ dtype, rowShape }, rows, viewAs(dtype, bytes), name);
    } while (done < total);
  }

  return {
    format,
    isArray: true,
    rows: source.size === undefined ? undefined : shape[0],
    batches,
    shape: () => shape,
    stored: { dtype, shape, fill },
    summarise: async () => ({ rows: shape[0], columns: [summaryOf(name, layout)] }),
  };
}

export function summaryOf(name: string, { dtype, shape }: Layout): ColumnSummary {
  return { name, type: { dtype, rowShape: shape.slice(1) }, shape, nulls: 0 };
}

function toLittleEndian(chunk: Uint8Array, { dtype, isBigEndian }: Layout): void {
  if (!isBigEndian) return;
  const bytes = bufferOf(chunk);
  const size = sizeOf(dtype);
  if (size === 2) bytes.swap16();
  else if (size === 4) bytes.swap32();
  else if (size === 8) bytes.swap64();
}
