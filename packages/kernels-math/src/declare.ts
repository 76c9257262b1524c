// The forms that this package's kernels have.
import type { DType, Item } from '@warpdock/core';
import { DTYPES, defineKernel, FLOAT_DTYPES } from '@warpdock/core/extend';

type Value = number | bigint | boolean;

const OPERANDS = [
  { name: 'a', kind: 'broadcast' },
  { name: 'b', kind: 'broadcast' },
] as const;

export function unary<const Dtypes extends readonly DType[]>(
  name: string,
  summary: string,
  dtypes: Dtypes,
  each: (x: Item<Dtypes[number]>) => Value,
  ulps = 0,
) {
  return defineKernel(import.meta.url, {
    name,
    summary,
    dtypes,
    inputs: [{ name: 'x' }],
    outputs: { out: { mayAlias: ['x'] } },
    reference: { each: ({ x }) => each(x), ulps },
  });
}

export function binary<const Dtypes extends readonly DType[]>(
  name: string,
  summary: string,
  dtypes: Dtypes,
  each: (a: Item<Dtypes[number]>, b: Item<Dtypes[number]>, dtype: DType) => Value,
  ulps = 0,
) {
  return defineKernel(import.meta.url, {
    name,
    summary,
    dtypes,
    inputs: OPERANDS,
    outputs: { out: { mayAlias: ['a', 'b'] } },
    reference: { each: ({ a, b }, _, dtype) => each(a, b, dtype), ulps },
  });
}

export function comparison(name: string, relation: string, each: (a: Item, b: Item) => boolean) {
  return defineKernel(import.meta.url, {
    name,
    summary: `Tells where a ${relation} b.`,
    dtypes: DTYPES,
    inputs: OPERANDS,
    outputs: { out: { dtype: 'bool', mayAlias: ['a', 'b'] } },
    reference: { each: ({ a, b }) => each(a, b) },
  });
}

export function predicate(name: string, summary: string, each: (x: number) => boolean) {
  return defineKernel(import.meta.url, {
    name,
    summary,
    dtypes: FLOAT_DTYPES,
    inputs: [{ name: 'x' }],
    outputs: { out: { dtype: 'bool' } },
    reference: { each: ({ x }) => each(x) },
  });
}
