import type { Context, DeviceBuffer } from '@warpdock/core';
import { finalShape } from '../columns/shape.js';
import { DEFAULT_TYPE, numbersType } from '../columns/type.js';
import type { Contents, Request } from '../contents.js';
import type { DeviceColumn } from '../device/column.js';
import { Workspace } from '../device/workspace.js';
import { asArray } from './as-array.js';
import { Collector } from './collector.js';
import { finishColumn } from './table.js';

export async function collectArray(
  context: Context,
  contents: Contents,
  request: Request,
): Promise<DeviceBuffer> {
  const { name: file, options } = request;
  using work = new Workspace(
    context,
    (options.into ? 0 : (contents.bytes ?? 0)) + (contents.batchBytes ?? 0),
  );
  using collector = new Collector(context, '', { file, rows: contents.rows, into: options.into });
  for await (const { columns, expectedRows } of asArray(work, contents, request))
    collector.add(columns[0] as DeviceColumn, expectedRows);
  const type = collector.type ?? numbersType(options.dtype ?? options.defaultDtype ?? DEFAULT_TYPE.dtype);
  const shape = finalShape(file, contents.shape?.() ?? [collector.rows, ...type.rowShape], options.shape);
  const { raw, rows } = await finishColumn(collector, type, request);
  return (options.into ??
    collector.memory.handOut(raw, raw.subarray(0, rows).reshape(shape))) as DeviceBuffer;
}
