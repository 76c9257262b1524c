// An array whose elements lie in a file as they do in memory, or nearly.
import type { DeviceBuffer, DType, Shape } from '@warpdock/core';
import { describeShape, lengthOf, sizeOf, viewBytes } from '@warpdock/core/extend';
import type { ByteSource } from '../bytes/source.js';
import { noRows } from '../columns/shape.js';
import { ARRAY_COLUMN, numbersType } from '../columns/type.js';
import { type ColumnSummary, type Contents, type Request, rowsPerBatch } from '../contents.js';
import { Allocations } from '../device/allocations.js';
import type { Batch } from '../device/column.js';
import { fillFromRanges } from '../device/load.js';
import { pumpIn } from '../device/pump.js';
import type { Workspace } from '../device/workspace.js';
import { badFile } from '../errors.js';
import type { Format } from '../format.js';
import { bufferOf } from '../host/values.js';
import { fillFromColumnOrder, rowsFromColumnOrder } from './fortran.js';

export interface Layout {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly isBigEndian?: boolean;
  readonly isFortranOrder?: boolean;
}

/** A large file is read in steps, so that its progress shows. */
const STEPS = { most: 32, leastBytes: 16 * 1024 * 1024 };

/** `source` stands at the first element. */
export function storedArray(
  format: Format,
  source: ByteSource,
  layout: Layout,
  request: Request,
  name = ARRAY_COLUMN,
  rowsPerStep: number | undefined = undefined,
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

  const isAsInMemory = source.isFile && !isReordered && !layout.isBigEndian;

  async function fill(buffer: DeviceBuffer): Promise<void> {
    if (isReordered) return fillFromColumnOrder(await openRest(), buffer, shape, mend);
    if (!isAsInMemory) return pumpIn(source, buffer, mend).then(checkEnd);
    const [file, bytes] = [await openRest(), viewBytes(buffer)];
    const step = Math.max(STEPS.leastBytes, Math.ceil(dataBytes / STEPS.most));
    for (let position = 0; position < dataBytes; position += step) {
      const part = bytes.subarray(position, position + step);
      await fillFromRanges(part, [{ file, position, length: part.length }]);
    }
  }

  async function* batches(work: Workspace): AsyncGenerator<Batch> {
    if (shape.length === 0 && request.purpose !== 'array') throw noRows(source.name);
    const [total = 1, ...rowShape] = shape;
    const rowBytes = lengthOf(rowShape) * sizeOf(dtype);
    const step = rowsPerStep ?? stepFor(rowBytes, work, request);
    const file = isReordered || isAsInMemory ? await openRest() : undefined;
    let done = 0;
    do {
      const rows = Math.min(step, total - done);
      using memory = new Allocations(work.context);
      const raw = memory.empty(dtype, [rows, ...rowShape]);
      if (file && isAsInMemory)
        await fillFromRanges(raw, [{ file, position: done * rowBytes, length: rows * rowBytes }]);
      else {
        const bytes = new Uint8Array(rows * rowBytes);
        if (file) await rowsFromColumnOrder(file, bytes, shape, done, rows, sizeOf(dtype));
        else if ((await source.fill(bytes)) < bytes.length) await checkEnd();
        mend(bytes);
        viewBytes(raw).write(bytes);
      }
      done += rows;
      if (!file && done === total) await checkEnd();
      yield { rows, columns: [{ name, rows, type: numbersType(dtype, rowShape), raw }] };
    } while (done < total);
  }

  return {
    format,
    isArray: true,
    rows: source.size === undefined ? undefined : shape[0],
    bytes: dataBytes,
    batches,
    shape: () => shape,
    stored: { dtype, shape, fill },
    summary: async () => ({ rows: shape[0], columns: [summaryOf(name, layout)] }),
  };
}

/** A batch is no longer than a chunk, so that the reader stays only one chunk ahead. */
export function stepFor(rowBytes: number, work: Workspace, { options }: Request): number {
  return Math.min(options.rows ?? Infinity, rowsPerBatch(rowBytes, work.bytes / 8));
}

export function summaryOf(name: string, { dtype, shape }: Layout): ColumnSummary {
  return { name, type: numbersType(dtype, shape.slice(1)), shape, nulls: 0 };
}

function toLittleEndian(chunk: Uint8Array, { dtype, isBigEndian }: Layout): void {
  if (!isBigEndian) return;
  const bytes = bufferOf(chunk);
  const size = sizeOf(dtype);
  if (size === 2) bytes.swap16();
  else if (size === 4) bytes.swap32();
  else if (size === 8) bytes.swap64();
}
