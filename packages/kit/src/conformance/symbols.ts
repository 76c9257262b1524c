import { readFileSync } from 'node:fs';

const SECTION_HEADER_BYTES = 64;
const SYMBOL_BYTES = 24;
const DYNAMIC_SYMBOLS = 11;

/** The symbols that a 64-bit ELF library defines for others. Read here, since users need not have binutils. */
export function exportedSymbols(path: string): string[] {
  const file = readFileSync(path);
  const offsetAt = (position: number): number => Number(file.readBigUInt64LE(position));
  const sections = Array.from(
    { length: file.readUInt16LE(60) },
    (_, index) => offsetAt(40) + index * SECTION_HEADER_BYTES,
  );
  const table = sections.find((header) => file.readUInt32LE(header + 4) === DYNAMIC_SYMBOLS);
  if (table === undefined) return [];
  const names = offsetAt((sections[file.readUInt32LE(table + 40)] as number) + 24);
  const symbols = Array.from(
    { length: offsetAt(table + 32) / SYMBOL_BYTES },
    (_, index) => offsetAt(table + 24) + index * SYMBOL_BYTES,
  );
  const isDefinedAndGlobal = (symbol: number): boolean =>
    file.readUInt16LE(symbol + 6) !== 0 && file.readUInt8(symbol + 4) >> 4 !== 0;
  return symbols.filter(isDefinedAndGlobal).map((symbol) => {
    const start = names + file.readUInt32LE(symbol);
    return file.toString('latin1', start, file.indexOf(0, start));
  });
}
