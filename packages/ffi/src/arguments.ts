// The checks on the arguments of one call.
import { types } from 'node:util';
import type { BufferOf, DType, HostArray } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { checkScalar } from './c-types.js';
import type { Count, Parameter } from './declaration.js';
import { LibraryHandle } from './handles.js';

/** The value of each named parameter, lengths included. */
export type Values = ReadonlyMap<string, unknown>;

export function isGivenByCaller(parameter: Parameter): parameter is Extract<Parameter, { name: string }> {
  if (parameter.kind === 'address') return parameter.access !== 'write';
  return ['device', 'host', 'scalar', 'string', 'handle'].includes(parameter.kind);
}

export function shapeOf(count: Count, values: Values): number[] {
  if (typeof count !== 'function')
    return [count].flat().map((factor) => Number(typeof factor === 'string' ? values.get(factor) : factor));
  const numbers = [...values].filter(([, value]) => typeof value === 'number' || typeof value === 'bigint');
  return [count(Object.fromEntries(numbers.map(([name, value]) => [name, Number(value)])))].flat();
}

export function checkArguments(
  name: string,
  parameters: readonly Parameter[],
  args: readonly unknown[],
): Values {
  const values = new Map<string, unknown>();
  for (const parameter of parameters.filter(isGivenByCaller)) {
    const value = args[values.size];
    if (value !== null || !('nullable' in parameter && parameter.nullable))
      checkArgument(`${name} ${parameter.name}`, parameter, value);
    values.set(parameter.name, value);
  }
  for (const parameter of parameters) {
    if (parameter.kind !== 'length') continue;
    const { length = 0, byteLength = 0 } = (values.get(parameter.of) as HostArray | null) ?? {};
    values.set(parameter.name, parameter.unit === 'bytes' ? byteLength : length);
    checkScalar(
      `${name} ${parameter.name}, the length of ${parameter.of}`,
      parameter.type,
      values.get(parameter.name),
    );
  }
  for (const parameter of parameters) {
    if (parameter.kind !== 'device' && parameter.kind !== 'host') continue;
    const array = values.get(parameter.name) as HostArray | null;
    if (array) checkCount(`${name} ${parameter.name}`, parameter, array.length, values);
  }
  return values;
}

function checkArgument(subject: string, parameter: Parameter, value: unknown): void {
  if (parameter.kind === 'scalar' || parameter.kind === 'address')
    checkScalar(subject, parameter.type, value);
  else if (parameter.kind === 'device') checkBuffer(subject, parameter.dtype, value);
  else if (parameter.kind === 'host') checkHostArray(subject, parameter.dtype, value);
  else if (parameter.kind === 'handle') LibraryHandle.check(subject, parameter.handle, value);
  else if (typeof value !== 'string' || value.includes('\0'))
    throw mismatch(
      'ERR_ARGUMENT',
      subject,
      'a string with no null character, at which C would end it',
      describeValue(value),
    );
}

function checkCount(
  subject: string,
  { count, atLeast }: { count: Count; atLeast?: boolean },
  length: number,
  values: Values,
): void {
  const factors = shapeOf(count, values);
  const expected = factors.reduce((product, factor) => product * factor, 1);
  const fits = atLeast ? length >= expected : length === expected;
  if (fits && factors.every((factor) => factor >= 0)) return;
  const source = typeof count === 'function' ? String(count) : [count].flat().join(' × ');
  throw mismatch(
    'ERR_SHAPE',
    subject,
    `${atLeast ? 'at least ' : ''}${expected} elements (${source})`,
    String(length),
  );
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
