import { buildPackage } from './native-build/build-package.js';
import { buildForRelease } from './release/release-package.js';

try {
  console.log(await (process.argv.includes('--release') ? buildForRelease : buildPackage)(process.cwd()));
} catch (error) {
  console.error(`warpdock-build: ${(error as Error).message}`);
  process.exitCode = 1;
}
