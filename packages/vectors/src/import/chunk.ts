// From some rows of a table to batches of records.
import { WarpdockError } from '@warpdock/core';
import { describeValue } from '@warpdock/core/extend';
import type { TableColumn } from '@warpdock/io';
import type { Batch } from '../input/records.js';
import { listOfVectors } from '../input/vectors.js';
import type { Settings } from '../settings.js';
import { type Columns, type Roles, rowShapeOf } from './roles.js';

type Value = number | bigint;

interface HostColumn {
  readonly name: string;
  readonly column: TableColumn;
  /** The length of each list, if it holds lists. */
  readonly width: number | undefined;
  readonly values: ArrayLike<Value>;
  readonly valid: Uint8Array | undefined;
}

/** If `isExact`, a decimal stays an unscaled integer. Times are milliseconds. */
async function download(columns: Columns, name: string, isExact: boolean): Promise<HostColumn> {
  const column = columns[name] as TableColumn;
  const { raw, type, valid } = column;
  const rowShape = rowShapeOf(column);
  // `values` makes floats of integers that have nulls beside them.
  const isRaw = type.kind === 'number' || (isExact && type.kind === 'decimal');
  const values = await (isRaw ? raw : column.values).read();
  const words = isRaw ? raw.shape[rowShape.length + 1] : undefined;
  return {
    name,
    column,
    width: rowShape[0],
    values: words ? joinWords(values as BigInt64Array, words) : values,
    valid: await valid?.read(),
  };
}

function joinWords(all: BigInt64Array, words: number): bigint[] {
  return Array.from({ length: all.length / words }, (_, index) =>
    all
      .subarray(index * words, (index + 1) * words)
      .reduceRight((high, word) => (high << 64n) | BigInt.asUintN(64, word)),
  );
}

/** What JSON's numbers can't hold becomes text. A float32 gets the fewest digits that give it, so that 0.1 is 0.1. */
function jsonOf(value: Value, { raw: { dtype }, type, labels, isTime }: TableColumn): unknown {
  const number = Number(value);
  if (labels) return labels[number];
  if (isTime) return new Date(number);
  if (type.kind === 'decimal' && type.scale !== 0) return jsonOfDecimal(BigInt(value), type.scale);
  if (dtype === 'bool') return number === 1;
  if (Number.isNaN(number)) return null;
  if (typeof value === 'bigint' ? !Number.isSafeInteger(number) : !Number.isFinite(number))
    return String(value);
  if (dtype !== 'float32') return number;
  return [6, 7, 8, 9]
    .map((digits) => Number(number.toPrecision(digits)))
    .find((near) => Math.fround(near) === number);
}

/** It is a number if that prints with the same digits. */
function jsonOfDecimal(unscaled: bigint, scale: number): number | string {
  const number = Number(`${unscaled}e${-scale}`);
  const significant = (text: string): string => text.replace(/e.*|\D/g, '').replace(/0+$/, '');
  if (significant(number.toExponential()) === significant(String(unscaled))) return number;
  if (scale < 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** A null is left out. The members of an object that is itself called `metadata` lose that part of their names. */
function metadataAt(columns: readonly HostColumn[], row: number): object {
  const entries = columns.flatMap(({ name, column, values, valid, width }): [string, unknown][] => {
    if (valid?.[row] === 0) return [];
    const inner = name.replace(/^metadata\./, '');
    const key = inner === name || columns.some((other) => other.name === inner) ? name : inner;
    if (width === undefined) return [[key, jsonOf(values[row] as number, column)]];
    return [
      [key, Array.from({ length: width }, (_, item) => jsonOf(values[row * width + item] as Value, column))],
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
  const downloadAll = (names: readonly string[], isExact = true): Promise<HostColumn[]> =>
    Promise.all(names.map((name) => download(columns, name, isExact)));
  const [ids] = await downloadAll(roles.id === undefined ? [] : [roles.id]);
  const [parts, metadata] = [await downloadAll(roles.vector, false), await downloadAll(roles.metadata)];
  const { width, values } = parts[0] as HostColumn;
  const nameOf = (row: number): string => `${file}: row ${firstRow + row + 1}`;

  for (const { name, valid } of ids ? [ids, ...parts] : parts) {
    const row = valid?.indexOf(0) ?? -1;
    if (row < 0) continue;
    const remedy = 'Fill it in, or if the whole row of delimited text is empty, pass --empty-rows skip.';
    throw new WarpdockError('ERR_FILE', `${nameOf(row)} has no value for ${describeValue(name)}. ${remedy}`);
  }
  const labels = ids?.column.labels;
  const idAt = (row: number): string => {
    const value = ids ? (ids.values[row] as number | bigint) : firstRow + row;
    return idPrefix + (labels ? labels[value as number] : value);
  };
  const vectorAt = (row: number): unknown =>
    width === undefined
      ? parts.map((part) => Number(part.values[row]))
      : (values as Float32Array).subarray(row * width, (row + 1) * width);

  return {
    dimension: width ?? parts.length,
    batchOf: (begin, end, settings) => ({
      vectors: listOfVectors(end - begin, (index) => vectorAt(begin + index), settings),
      recordAt: (index) => ({ id: idAt(begin + index), metadata: metadataAt(metadata, begin + index) }),
      nameOf: (index) => nameOf(begin + index),
    }),
  };
}
