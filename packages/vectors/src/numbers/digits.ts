/** Up to the last that a float64 holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** A number that prints with few digits and rounds to this float32, so that 0.1 is 0.1 and not 0.10000000149011612. */
export function shortFloat32(value: number): number {
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 6; digits <= 9 && value !== 0; digits++) {
    // Arithmetic is many times quicker than `toPrecision`.
    const scale = POWERS[digits - 1 - exponent];
    const near = scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
    if (Math.fround(near) === value) return near;
  }
  return value;
}
