// The checks on the arguments of one call.
import { types } from 'node:util';
import type { BufferOf, DType, HostArray } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { checkScalar } from './c-types.js';
import type { Count, Parameter } from './declaration.js';

/** The value of each named parameter, lengths included. */
export type Values = ReadonlyMap<string, unknown>;

export function isGivenByCaller({ kind }: Parameter): boolean {
  return kind === 'device' || kind === 'host' || kind === 'scalar';
}

export function shapeOf(count: Count, values: Values): number[] {
  return [count].flat().map((factor) => Number(typeof factor === 'string' ? values.get(factor) : factor));
}

export function checkArguments(
  name: string,
  parameters: readonly Parameter[],
  args: readonly unknown[],
): Values {
  const values = new Map<string, unknown>();
  for (const parameter of parameters) {
    if (!isGivenByCaller(parameter) || !('name' in parameter)) continue;
    const [subject, value] = [`${name} ${parameter.name}`, args[values.size]];
    if (parameter.kind === 'scalar') checkScalar(subject, parameter.type, value);
    else if (parameter.kind === 'device') checkBuffer(subject, parameter.dtype, value);
    else if (parameter.kind === 'host') checkHostArray(subject, parameter.dtype, value);
    values.set(parameter.name, value);
  }
  for (const parameter of parameters) {
    if (parameter.kind !== 'length') continue;
    const { length, byteLength } = values.get(parameter.of) as HostArray;
    values.set(parameter.name, parameter.unit === 'bytes' ? byteLength : length);
    checkScalar(
      `${name} ${parameter.name}, the length of ${parameter.of}`,
      parameter.type,
      values.get(parameter.name),
    );
  }
  for (const parameter of parameters) {
    if (parameter.kind === 'device' || parameter.kind === 'host') {
      checkCount(
        `${name} ${parameter.name}`,
        parameter.count,
        (values.get(parameter.name) as HostArray).length,
        values,
      );
    }
  }
  return values;
}

function checkCount(subject: string, count: Count, length: number, values: Values): void {
  const factors = shapeOf(count, values);
  const expected = factors.reduce((product, factor) => product * factor, 1);
  if (length === expected && factors.every((factor) => factor >= 0)) return;
  const source = [count].flat().join(' × ');
  throw mismatch('ERR_SHAPE', subject, `${expected} elements (${source})`, String(length));
}

function checkBuffer(subject: string, dtype: DType, value: unknown): void {
  if (Object.prototype.toString.call(value) !== '[object DeviceBuffer]') {
    const remedy = types.isTypedArray(value) ? 'Upload it first, with ctx.from().' : '';
    throw mismatch('ERR_ARGUMENT', subject, 'a DeviceBuffer', describeValue(value), remedy);
  }
  const found = (value as BufferOf<DType>).dtype;
  if (found !== dtype) throw mismatch('ERR_DTYPE', subject, dtype, found);
}

function checkHostArray(subject: string, dtype: DType, value: unknown): void {
  const element = dtype === 'bool' ? 'uint8' : dtype;
  const expected = `${element.endsWith('int64') ? 'Big' : ''}${element.charAt(0).toUpperCase()}${element.slice(1)}Array`;
  const found = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (found === expected) return;
  const code = types.isTypedArray(value) ? 'ERR_DTYPE' : 'ERR_ARGUMENT';
  throw mismatch(code, subject, `${expected} for ${dtype} on the host`, found);
}
