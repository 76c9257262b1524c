import type { BufferOf } from '@warpdock/core';

export type Options = Readonly<Record<string, string | number>>;
export type Floats = BufferOf<'float32'>;

export interface Call {
  readonly kernel: string;
  readonly shapes: readonly (readonly number[])[];
  readonly options?: Options;
}

/** peers/signals.py reads the call back from this. */
export const idOf = ({ kernel, shapes, options = {} }: Call): string =>
  [
    'signal',
    kernel,
    ...shapes.map((shape) => shape.join('x')),
    ...Object.entries(options).map((pair) => pair.join('=')),
  ].join('-');
