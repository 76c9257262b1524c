// How a length is split into factors.

/** Each element takes time in proportion to a prime factor, so a length with a larger one is convolved instead. */
const LARGEST_PRIME = 251;
/** A larger prime's butterfly doesn't fit in registers, and takes a pass of its own. */
export const LARGEST_BUTTERFLY = 31;

/** From the largest down. Any factor that has only primes above the limit is left whole. */
export function primesOf(length: number): number[] {
  const primes: number[] = [];
  let rest = length;
  for (let prime = 2; prime <= LARGEST_PRIME; prime++)
    for (; rest % prime === 0; rest /= prime) primes.unshift(prime);
  return rest > 1 ? [rest, ...primes] : primes;
}

export const isSmooth = (length: number, most = LARGEST_PRIME): boolean => (primesOf(length)[0] ?? 1) <= most;

/** Few factors of similar sizes, from the largest down. Only a prime may be over `most`. */
export function factorsOf(length: number, most: number): number[] {
  const primes = primesOf(length);
  const large = primes.filter((prime) => prime > most);
  const small = primes.slice(large.length);
  if (small.length === 0) return length > 1 ? large : [1];
  for (let count = 1; ; count++) {
    const factors = new Array<number>(count).fill(1);
    for (const prime of small) factors[factors.indexOf(Math.min(...factors))] *= prime;
    if (Math.max(...factors) <= most) return [...large, ...factors.sort((a, b) => b - a)];
  }
}
