// Folders named key=value, as Hive and pyarrow write them, give each file's rows more columns.
import { unescape as decodeName } from 'node:querystring';
import type { BufferOf } from '@warpdock/core';
import { fillNulls, takeRows } from '@warpdock/kernels-decode';
import type { ColumnRange } from '../columns/statistics.js';
import { numbersType, type RawType, TEXT_TYPE } from '../columns/type.js';
import type { Allocations } from '../device/allocations.js';
import type { Batch, TypedColumn } from '../device/column.js';
import { codesOfStrings } from '../device/upload.js';
import type { Workspace } from '../device/workspace.js';
import { type ReadOptions, requestedKind } from '../options.js';
import type { FoundFile } from './find.js';

const NULL = '__HIVE_DEFAULT_PARTITION__';
const DAY = 86_400_000;

type Value = string | bigint | number;

export interface Partition {
  readonly name: string;
  readonly type: RawType;
  /** By the file's path. It is null for a file that has none. */
  readonly values: ReadonlyMap<string, Value>;
}

/** Each type reads a text only if writing the value gives that text again, so 007 stays text. */
const TYPES: readonly [RawType, (text: string) => Value | undefined][] = [
  [numbersType('int64'), (text) => (/^(0|-?[1-9]\d{0,17})$/.test(text) ? BigInt(text) : undefined)],
  [
    { dtype: 'int32', rowShape: [], meaning: { kind: 'date' } },
    (text) => (new Date(text).toJSON()?.slice(0, 10) === text ? Date.parse(text) / DAY : undefined),
  ],
  [TEXT_TYPE, (text) => text],
];

export function partitionsOf(files: readonly FoundFile[], options: ReadOptions): Partition[] {
  const texts = new Map<string, Map<string, string>>();
  for (const { path, folders } of files) {
    for (const folder of folders) {
      const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
      if (key === undefined) continue;
      const ofKey = texts.get(decodeName(key)) ?? new Map<string, string>();
      texts.set(decodeName(key), value === NULL ? ofKey : ofKey.set(path, decodeName(value)));
    }
  }
  return [...texts].map(([name, byPath]) => {
    const candidates = requestedKind(options, name) === 'text' ? TYPES.slice(-1) : TYPES;
    const distinct = [...new Set(byPath.values())];
    const [type, parse] = candidates.find(([, read]) =>
      distinct.every((text) => read(text) !== undefined),
    ) as (typeof TYPES)[number];
    return { name, type, values: new Map([...byPath].map(([path, text]) => [path, parse(text) as Value])) };
  });
}

export function rangeOfPartition(
  { type, values }: Partition,
  file: string,
  rows: number | undefined,
): ColumnRange {
  const value = values.get(file);
  return { type: type.meaning, min: value, max: value, nulls: value === undefined ? rows : 0 };
}

export async function partitionColumn(
  work: Workspace,
  memory: Allocations,
  { name, type, values }: Partition,
  origins: NonNullable<Batch['origins']>,
): Promise<TypedColumn> {
  // Neighbouring files often have the same value.
  const runs: { value: Value | undefined; begin: number; end: number }[] = [];
  for (const { file, rows } of origins) {
    const [last, value] = [runs.at(-1), values.get(file)];
    if (last && last.value === value) last.end += rows;
    else runs.push({ value, begin: last?.end ?? 0, end: (last?.end ?? 0) + rows });
  }
  const rows = runs.at(-1)?.end ?? 0;
  const raw = memory.empty(type.dtype, rows);
  const valid = runs.some(({ value }) => value === undefined) ? memory.empty('bool', rows) : undefined;
  const texts: string[] = [];
  for (const { value, begin, end } of runs) {
    fillNulls(
      raw.subarray(begin, end),
      type !== TEXT_TYPE
        ? ((value as number) ?? 0)
        : value === undefined
          ? -1
          : texts.push(value as string) - 1,
    );
    if (valid) fillNulls(valid.subarray(begin, end), value !== undefined);
  }
  if (type !== TEXT_TYPE) return { name, rows, type, raw, valid };
  const [numbering, codes] = [work.numberingOf(name), raw as BufferOf<'int32'>];
  takeRows(await codesOfStrings(numbering, memory, texts), codes, { fill: -1, out: codes });
  return { name, rows, type: numbering.type, raw, valid };
}
