import { join } from 'node:path';

/**
 * Where a package keeps its binaries for this processor. Those for x64 are in lib itself, where core 1.0 looks for
 * them.
 */
export const libraryFolder = (directory: string): string =>
  join(directory, 'lib', process.arch === 'x64' ? '' : process.arch);
