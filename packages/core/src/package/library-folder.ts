import { join } from 'node:path';

/** Where a package keeps its binaries for this processor. Those for x64 lie in lib itself, where every core looks. */
export const libraryFolder = (directory: string): string =>
  join(directory, 'lib', process.arch === 'x64' ? '' : process.arch);
