// A fixed rotation that spreads each element of a vector over all of them. It changes no distance and no dot product.

/** Without random signs, a vector whose elements are alike would be gathered into one. */
const signOf = (axis: number): number => (Math.imul(axis * axis + axis + 1, 0x9e3779b1) < 0 ? -1 : 1);

/** The Walsh-Hadamard transform of `length` elements, which is a power of two. */
function mix(values: Float64Array, begin: number, length: number): void {
  const [end, scale] = [begin + length, 1 / Math.sqrt(length)];
  for (let axis = begin; axis < end; axis++) values[axis] = (values[axis] as number) * scale * signOf(axis);
  for (let step = 1; step < length; step *= 2) {
    for (let first = begin; first < end; first += 2 * step) {
      for (let axis = first; axis < first + step; axis++) {
        const low = values[axis] as number;
        const high = values[axis + step] as number;
        values[axis] = low + high;
        values[axis + step] = low - high;
      }
    }
  }
}

/** In place. A length that is no power of two takes two transforms, which overlap. */
export function rotate(values: Float64Array): Float64Array {
  const length = 2 ** (31 - Math.clz32(values.length));
  mix(values, 0, length);
  if (length < values.length) mix(values, values.length - length, length);
  return values;
}
