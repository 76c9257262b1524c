// What a kernel should compute, in plain JavaScript. Only the conformance suite calls it.
import type { DType, Item } from '../dtype/dtype.js';
import type { Shape } from '../shape/shape.js';

type Value = number | bigint | boolean;

export interface HostTensor<D extends DType = DType> {
  readonly data: ArrayLike<Item<D>> & Iterable<Item<D>>;
  readonly shape: Shape;
}

/** Give `each` or `all`. Results are rounded, or wrapped, to the output's dtype. */
export interface Reference<
  D extends DType = DType,
  Names extends string = string,
  Options = Record<string, unknown>,
  Lists extends string = never,
> {
  /** For an elementwise kernel: one element of the result, from one of each input. */
  each?(inputs: Readonly<Record<Names, Item<D>>>, options: Options, dtype: D): Value;
  /** The flat result, or those of several outputs by name. Buffer options come among the inputs. */
  all?(
    inputs: { readonly [Name in Names]: Name extends Lists ? readonly HostTensor<D>[] : HostTensor<D> },
    options: Options,
    dtype: D,
  ): ArrayLike<Value> | Readonly<Record<string, ArrayLike<Value>>>;
  /** How far a float result may be, in units in its last place. With neither tolerance it must be exact. */
  readonly ulps?: number | ((outputDtype: DType) => number);
  /** Allowed on top of that, for results that cancel towards zero. */
  readonly absolute?: number;
}
