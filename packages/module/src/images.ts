// Reads compiled code from a file. The driver takes an image with no length, and would read past one that is cut short.
import { readFile } from 'node:fs/promises';
import { WarpdockError } from '@warpdock/core';

const ELF = 0x464c457f;
const FATBIN = 0xba55ed50;

export async function readBinary(path: string): Promise<Buffer> {
  const image = await readFile(path);
  const needed = image.length >= 64 ? statedLength(image) : undefined;
  if (needed !== undefined && needed <= image.length) return image;
  const problem =
    needed === undefined
      ? 'is neither a cubin nor a fatbin'
      : `is cut short: it has ${image.length} of ${needed} bytes`;
  throw new WarpdockError('ERR_COMPILE', `${path} ${problem}. Compile it again.`);
}

function statedLength(image: Buffer): number | undefined {
  const [short, long] = [
    (at: number): number => image.readUInt16LE(at),
    (at: number): number => Number(image.readBigUInt64LE(at)),
  ];
  if (image.readUInt32LE(0) === FATBIN) return short(6) + long(8);
  if (image.readUInt32LE(0) !== ELF) return undefined;
  // A cubin ends with its tables of program headers and of section headers.
  return Math.max(long(32) + short(54) * short(56), long(40) + short(58) * short(60));
}
