// What a store is made with, and how that agrees with what its file says.
import { WarpdockError } from '@warpdock/core';
import { checkOptions, describeValue, mismatch } from '@warpdock/core/extend';
import type { Metric, Quantization, StoreDType, StoreOptions } from './api.js';
import { damaged } from './file/failures.js';

export interface Settings {
  readonly dimension: number;
  readonly metric: Metric;
  readonly dtype: StoreDType;
  readonly quantize: Quantization | false;
}

/** The longest int8 vector that `knn` accepts. */
const MAX_DIMENSION = 32_768;

const CHOICES = {
  metric: ['cosine', 'dot', 'l2'],
  dtype: ['float32', 'float16', 'bfloat16'],
  quantize: ['int8', 'binary', false],
  readOnly: [true, false],
} as const;

export function checkWholeNumber(subject: string, value: unknown, most: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= most) return value;
  const code = typeof value === 'number' ? 'ERR_RANGE' : 'ERR_ARGUMENT';
  throw mismatch(code, subject, `a whole number from 1 to ${most}`, describeValue(value));
}

export function checkStoreOptions(options: unknown): StoreOptions {
  const given = { ...checkOptions('openStore', options, ['dimension', ...Object.keys(CHOICES)]) };
  if (given.dimension !== undefined) checkWholeNumber('openStore dimension', given.dimension, MAX_DIMENSION);
  for (const [name, choices] of Object.entries<readonly unknown[]>(CHOICES)) {
    if (given[name] === undefined || choices.includes(given[name])) continue;
    const code = name === 'dtype' ? 'ERR_DTYPE' : 'ERR_ARGUMENT';
    throw mismatch(code, `openStore ${name}`, `one of ${choices.join(', ')}`, describeValue(given[name]));
  }
  return given;
}

/** The settings of a new store, if the options are enough to make one. */
export function newSettings(options: StoreOptions): Settings | undefined {
  const { dimension, metric = 'cosine', dtype = 'float32', quantize = false } = options;
  return dimension === undefined ? undefined : { dimension, metric, dtype, quantize };
}

/** Only `quantize` may differ, since it changes nothing in the file. */
export function agreedSettings(path: string, stored: Settings, options: StoreOptions): Settings {
  try {
    checkStoreOptions(stored);
  } catch (cause) {
    throw new WarpdockError('ERR_FILE', `${path}: ${damaged('its settings are not valid').message}`, {
      cause,
    });
  }
  const codes = { dimension: 'ERR_SHAPE', metric: 'ERR_ARGUMENT', dtype: 'ERR_DTYPE' } as const;
  for (const name of ['dimension', 'metric', 'dtype'] as const) {
    if ((options[name] ?? stored[name]) === stored[name]) continue;
    const expected = `the ${name} ${stored[name]}, which the store was made with`;
    throw mismatch(codes[name], path, expected, String(options[name]), 'It cannot be changed.');
  }
  return { ...stored, quantize: options.quantize ?? stored.quantize };
}
