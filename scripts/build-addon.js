// Core can't depend on kit, so the workspace lends it kit's careful way of running cmake-js.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { libraryFolder } from '../packages/core/dist/toolchain.js';
import { buildWithCMake } from '../packages/kit/dist/native-build/cmake.js';
import { installFile } from '../packages/kit/dist/native-build/files.js';
import { inRoot, reportingErrors } from './support.js';

reportingErrors(() => {
  const directory = inRoot('packages/core');
  const host = JSON.parse(readFileSync(inRoot('.toolchain/host.json'), 'utf8'));
  const built = buildWithCMake({ directory, toolchain: host, processor: host.processor });
  installFile(join(built, 'warpdock.node'), join(libraryFolder(directory, host.processor), 'warpdock.node'));
});
