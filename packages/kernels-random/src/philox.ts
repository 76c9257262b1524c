// Philox4x32-10 in plain JavaScript, for the references.

function multiply(a: number, b: number): [high: number, low: number] {
  const [upper, lower] = [a * (b >>> 16), a * (b & 0xffff)];
  return [Math.floor((upper + Math.floor(lower / 2 ** 16)) / 2 ** 16), Math.imul(a, b) >>> 0];
}

export type Words = [number, number, number, number];

export function philox(counter: Words, key: readonly [number, number]): Words {
  let words = counter;
  for (let round = 0; round < 10; round++) {
    const [[high0, low0], [high1, low1]] = [multiply(0xd2511f53, words[0]), multiply(0xcd9e8d57, words[2])];
    const [key0, key1] = [key[0] + round * 0x9e3779b9, key[1] + round * 0xbb67ae85];
    words = [(high1 ^ words[1] ^ key0) >>> 0, low1, (high0 ^ words[3] ^ key1) >>> 0, low0];
  }
  return words;
}

/** `length` values from position `offset`, where each counter's words give `perCounter` of them. */
export function draw(
  seed: bigint,
  offset: bigint,
  length: number,
  perCounter: number,
  valuesOf: (words: Words) => number[],
): number[] {
  const halves = (value: bigint): [number, number] => [Number(value & 0xffffffffn), Number(value >> 32n)];
  const skipped = Number(offset % BigInt(perCounter));
  const values: number[] = [];
  for (let counter = offset / BigInt(perCounter); values.length < skipped + length; counter++) {
    values.push(...valuesOf(philox([...halves(counter), 0, 0], halves(seed))));
  }
  return values.slice(skipped, skipped + length);
}
