import { buildPackage } from './native-build/build-package.js';

try {
  console.log(await buildPackage(process.cwd()));
} catch (error) {
  console.error(`warpdock-build: ${(error as Error).message}`);
  process.exitCode = 1;
}
