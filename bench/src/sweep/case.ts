// A call of one kernel, written as JSON so that peers/sweep.py can make the same call on the same data.
import type { DType } from '@warpdock/core';
import { formatNumber } from '../table.js';

export interface Input {
  readonly dtype: DType;
  readonly shape: readonly number[];
  /** The values are random from `low` to just below `high`. For bool, `high` is the share that are true. */
  readonly low: number;
  readonly high: number;
  /** With 'distinct', they are instead all different, and below `high`. 'dominant' adds a matrix's size to its diagonal. */
  readonly order?: 'sorted' | 'distinct' | 'dominant';
}

export interface Case {
  readonly kernel: string;
  readonly inputs: readonly (Input | number)[];
  readonly options?: Readonly<Record<string, unknown>>;
  /** What a reader needs to know of the data. */
  readonly note?: string;
}

function describeInput(input: Input | number): string {
  if (typeof input === 'number') return 'a number';
  return `${input.shape.map((length) => formatNumber(length, 0)).join(' × ')} ${input.dtype}`;
}

export function describeCase({ kernel, inputs, options = {}, note }: Case): string {
  const shown =
    inputs.length > 3
      ? [`${describeInput(inputs[0] as Input)} and ${inputs.length - 1} more`]
      : inputs.map(describeInput);
  const settings = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : `${name} ${JSON.stringify(value)}`,
  );
  return [`\`${kernel}\` of ${shown.join(' and ')}`, ...settings, ...(note ? [note] : [])]
    .join(', ')
    .replaceAll('"', '');
}
