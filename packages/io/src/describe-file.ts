import type { DType, Shape } from '@warpdock/core';
import { summarise } from './collect/summary.js';
import { type ColumnType, kindOf } from './columns/type.js';
import type { ColumnSummary } from './contents.js';
import { Workspace } from './device/workspace.js';
import type { Format } from './format.js';
import { Input } from './input.js';
import { checkOptions, type DescribeFileOptions, type Source } from './options.js';

export interface FileDescription {
  readonly format: Format;
  /** Null for a single value, and for arrays of different lengths. */
  readonly rows: number | null;
  readonly columns: readonly ColumnDescription[];
  /** Only for a WAV file: the samples in a second, for each channel. */
  readonly sampleRate?: number;
}

/** A column as `readTable` would give it, or the reason why it can't. */
export type ColumnDescription =
  | {
      readonly name: string;
      readonly dtype: DType | 'text' | 'time';
      /** What the file stores, where that says more than the dtype: a time's unit and zone, or a decimal's digits. */
      readonly type?: ColumnType;
      readonly shape: Shape;
      readonly nulls: number;
    }
  | { readonly name: string; readonly unreadable: string };

/** Says what a file holds. It needs no device, and reads the file through only where no header says enough. */
export async function describeFile(
  source: Source,
  options: DescribeFileOptions = {},
): Promise<FileDescription> {
  checkOptions('describeFile', options);
  const input = new Input('describeFile', source, 'summary', options);
  return input.read(async (contents) => {
    using work = new Workspace();
    const { rows = null, columns } =
      (await contents.summary?.(work)) ?? (await summarise(work, contents.batches(work)));
    const { format, sampleRate } = contents;
    return {
      format,
      rows,
      columns: columns.map(describeColumn),
      ...(sampleRate !== undefined && { sampleRate }),
    };
  });
}

function describeColumn(column: ColumnSummary): ColumnDescription {
  if ('reason' in column) return { name: column.name, unreadable: column.reason };
  const { name, type, shape, nulls } = column;
  const isPlain = type.meaning.kind === 'number' || type.meaning.kind === 'text';
  return { name, dtype: kindOf(type), ...(!isPlain && { type: type.meaning }), shape, nulls };
}
