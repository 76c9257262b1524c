// One number that stands for all the records of a store. A copy that was taken during a write can mix old pages with new
// ones. Each of its records then matches its own checksum, but together they don't match the digest.

/** The digest after records with these checksums have been added and removed. That of an empty store is 0. */
export function changeDigest(
  digest: number,
  added: Iterable<number>,
  removed: Iterable<number> = [],
): number {
  let sum = digest;
  for (const checksum of added) sum = (sum + scramble(checksum)) >>> 0;
  for (const checksum of removed) sum = (sum - scramble(checksum)) >>> 0;
  return sum;
}

/** The last step of MurmurHash3. A CRC is linear, so without this the same change to many records could cancel out. */
function scramble(checksum: number): number {
  const first = Math.imul(checksum ^ (checksum >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
