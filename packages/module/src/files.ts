// Reads code from a file.
import { readFile } from 'node:fs/promises';
import { WarpdockError } from '@warpdock/core';

const ELF = 0x464c457f;
const FATBIN = 0xba55ed50;

/** The driver takes an image with no length, and would read past one that is cut short. */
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

/** Neither nvcc nor the driver says what is wrong with such a file. */
export async function readText(path: string): Promise<string> {
  const text = new TextDecoder().decode(await readFile(path));
  if (!text.includes('\0')) return text;
  throw new WarpdockError(
    'ERR_COMPILE',
    `${path} has null bytes, so it is binary or UTF-16. Save it as UTF-8.`,
  );
}
