// The inputs and the checksum, exactly as peers/sweep.py computes them.
import type { Context, DeviceBuffer } from '@warpdock/core';
import { lengthOf } from '@warpdock/core/extend';
import { elementwise, grid } from '@warpdock/jit';
import { cast } from '@warpdock/kernels-math';
import { sort } from '@warpdock/kernels-sort';
import { sum } from '@warpdock/kernels-sum';
import type { Input } from './case.js';

const fractions = grid(([index], position) => {
  let bits = Math.imul(index + 1000003 * position + 1, -1640531535);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
});
// The multiplier is a prime.
const distinct = grid(([index], limit) => (index * 1000003) % limit);
const scaled = elementwise((fraction, low, high) => low + fraction * (high - low));
const dominant = grid(([index], values, n) => values[index] + ((index % (n * n)) % (n + 1) === 0 ? n : 0));
const whole = elementwise((value) => Math.floor(value));
const isBelow = elementwise((fraction, share) => fraction < share);
const weighted = grid(([index], values) => Math.abs(values[index]) * ((index % 7) + 1));

export function makeInput(
  ctx: Context,
  { dtype, shape, low, high, order }: Input,
  position: number,
): DeviceBuffer {
  return ctx.scope(() => {
    const options = { context: ctx, shape: [lengthOf(shape)] };
    if (order === 'distinct') return cast(distinct(high, options), { to: dtype });
    if (dtype === 'bool') return isBelow(fractions(position, options), high).reshape(shape);
    let values: DeviceBuffer = scaled(fractions(position, options), low, high);
    if (order === 'dominant') values = dominant(values, shape.at(-1) as number);
    // PyTorch rounds to 16 bits by way of float32.
    if (dtype.endsWith('float16')) values = cast(values, { to: 'float32' });
    values = cast(dtype.includes('int') ? whole(values) : values, { to: dtype });
    return (order === 'sorted' ? sort(values as DeviceBuffer<'float32'>) : values).reshape(shape);
  });
}

/** It depends on the values, and a little on their order. */
export function checksumOf(result: DeviceBuffer): number {
  return result.context.scope(() =>
    sum(weighted(cast(result, { to: 'float64' }).reshape([result.length]))).itemSync(),
  );
}
