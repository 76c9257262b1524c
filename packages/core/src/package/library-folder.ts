import { join } from 'node:path';

/** Where a package keeps its binaries for a processor, by Node's name for it. Those for x64 are in lib itself. */
export const libraryFolder = (directory: string, processor: string = process.arch): string =>
  join(directory, 'lib', processor === 'x64' ? '' : processor);
