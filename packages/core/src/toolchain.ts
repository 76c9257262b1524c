// What the tools that compile code share. It is apart from extend.ts, so that running a kernel loads none of it.

export { libraryFolder } from './package/library-folder.js';
export { findNvcc, nvccArchitectures, nvccVersion, RELEASE_ARCHITECTURES } from './package/nvcc.js';
export { findPrograms } from './package/programs.js';
