// For the readers that parse on the host.
import type { BufferOf, DType } from '@warpdock/core';
import { isReadable } from '../columns/fault.js';
import { packTexts } from '../columns/labels.js';
import { type RawType, shapeOf } from '../columns/type.js';
import type { HostBatch, HostColumn } from '../host/column.js';
import { isHalf, type Values } from '../host/values.js';
import type { Allocations } from './allocations.js';
import type { Batch, DeviceColumn } from './column.js';
import type { Numbering } from './numbering.js';
import type { Workspace } from './workspace.js';

export async function* uploadBatches(
  work: Workspace,
  batches: AsyncIterable<HostBatch> | Iterable<HostBatch>,
): AsyncGenerator<Batch> {
  for await (const { rows, columns } of batches) {
    const memory = work.open();
    yield {
      rows,
      columns: columns.map((column) => (isReadable(column) ? uploadColumn(memory, column) : column)),
    };
    work.close(memory);
  }
}

export function uploadColumn(
  memory: Allocations,
  { name, rows, type, values, valid }: HostColumn,
): DeviceColumn {
  if (!type) return { name, rows };
  return {
    name,
    rows,
    type,
    raw: uploadValues(memory, type, rows, values),
    valid: valid && memory.upload(valid, 'bool', rows),
  };
}

export function codesOfStrings(
  numbering: Numbering,
  memory: Allocations,
  texts: readonly string[],
): Promise<BufferOf<'int32'>> {
  const { bytes, ends } = packTexts(texts);
  const spans = new Uint32Array(2 * ends.length);
  ends.forEach((end, index) => {
    spans[2 * index] = ends[index - 1] ?? 0;
    spans[2 * index + 1] = end - (ends[index - 1] ?? 0);
  });
  return numbering.codesOf(
    memory,
    memory.upload(bytes, 'uint8', bytes.length),
    memory.upload(spans, 'uint32', [ends.length, 2]),
  );
}

/** 16-bit floats come either as their bits, or as numbers that have yet to be rounded. */
function uploadValues(memory: Allocations, type: RawType, rows: number, values: Values): BufferOf<DType> {
  const { dtype } = type;
  const shape = shapeOf(type, rows);
  if (!isHalf(dtype) || values instanceof Uint16Array) return memory.upload(values, dtype, shape);
  return memory.hold(memory.context.from(values, { dtype, shape, ...memory.on }));
}
