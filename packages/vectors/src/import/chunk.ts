// From some rows of a table to batches of records.
import { WarpdockError } from '@warpdock/core';
import { describeValue } from '@warpdock/core/extend';
import type { Column } from '@warpdock/io';
import type { Batch } from '../input/records.js';
import { listOfVectors } from '../input/vectors.js';
import type { Settings } from '../settings.js';
import type { Columns, Roles } from './roles.js';

interface HostColumn extends Pick<Column, 'labels' | 'isTime'> {
  readonly name: string;
  readonly dtype: Column['values']['dtype'];
  /** The length of each list, if it holds lists. */
  readonly width: number | undefined;
  readonly values: ArrayLike<number | bigint> & {
    subarray(begin: number, end: number): ArrayLike<number | bigint>;
  };
  readonly valid: Uint8Array | undefined;
}

async function download(columns: Columns, name: string): Promise<HostColumn> {
  const { values, valid, labels, isTime } = columns[name] as Column;
  const { dtype, shape } = values;
  return {
    name,
    dtype,
    width: shape[1],
    labels,
    isTime,
    values: await values.read(),
    valid: await valid?.read(),
  };
}

/** What JSON's numbers can't hold becomes text. A float32 gets the fewest digits that give it, so that 0.1 is 0.1. */
function jsonOf(value: number | bigint, { dtype, labels, isTime }: HostColumn): unknown {
  const number = Number(value);
  if (labels) return labels[number];
  if (isTime) return new Date(number);
  if (dtype === 'bool') return number === 1;
  if (Number.isNaN(number)) return null;
  if (typeof value === 'bigint' ? !Number.isSafeInteger(number) : !Number.isFinite(number))
    return String(value);
  if (dtype !== 'float32') return number;
  return [6, 7, 8, 9]
    .map((digits) => Number(number.toPrecision(digits)))
    .find((near) => Math.fround(near) === number);
}

/** A null is left out. The members of an object that is itself called `metadata` lose that part of their names. */
function metadataAt(columns: readonly HostColumn[], row: number): object {
  const entries = columns.flatMap((column): [string, unknown][] => {
    const { name, values, valid, width } = column;
    if (valid?.[row] === 0) return [];
    const inner = name.replace(/^metadata\./, '');
    const key = inner === name || columns.some((other) => other.name === inner) ? name : inner;
    if (width === undefined) return [[key, jsonOf(values[row] as number, column)]];
    return [
      [key, Array.from(values.subarray(row * width, (row + 1) * width), (value) => jsonOf(value, column))],
    ];
  });
  return Object.fromEntries(entries);
}

export interface Chunk {
  readonly dimension: number;
  batchOf(begin: number, end: number, settings: Settings): Batch;
}

/** `firstRow` counts the file's rows before these. */
export async function chunkOf(
  file: string,
  columns: Columns,
  roles: Roles,
  firstRow: number,
  idPrefix: string,
): Promise<Chunk> {
  const downloadAll = (names: readonly string[]): Promise<HostColumn[]> =>
    Promise.all(names.map((name) => download(columns, name)));
  const [ids] = await downloadAll(roles.id === undefined ? [] : [roles.id]);
  const [parts, metadata] = [await downloadAll(roles.vector), await downloadAll(roles.metadata)];
  const { width, values } = parts[0] as HostColumn;
  const nameOf = (row: number): string => `${file}: row ${firstRow + row + 1}`;

  for (const { name, valid } of ids ? [ids, ...parts] : parts) {
    const row = valid?.indexOf(0) ?? -1;
    if (row < 0) continue;
    const remedy = 'Fill it in, or if the whole row of delimited text is empty, pass --empty-rows skip.';
    throw new WarpdockError('ERR_FILE', `${nameOf(row)} has no value for ${describeValue(name)}. ${remedy}`);
  }
  const idAt = (row: number): string => {
    const value = ids ? (ids.values[row] as number | bigint) : firstRow + row;
    return idPrefix + (ids?.labels ? ids.labels[value as number] : value);
  };
  const vectorAt = (row: number): unknown =>
    width === undefined
      ? parts.map((part) => Number(part.values[row]))
      : values.subarray(row * width, (row + 1) * width);

  return {
    dimension: width ?? parts.length,
    batchOf: (begin, end, settings) => ({
      vectors: listOfVectors(end - begin, (index) => vectorAt(begin + index), settings),
      recordAt: (index) => ({ id: idAt(begin + index), metadata: metadataAt(metadata, begin + index) }),
      nameOf: (index) => nameOf(begin + index),
    }),
  };
}
