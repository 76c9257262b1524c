import { buildPackage } from './native-build/build-package.js';
import { buildForRelease } from './release/release-package.js';

try {
  const [isRelease, withArm64] = [process.argv.includes('--release'), process.argv.includes('--arm64')];
  if (withArm64 && !isRelease)
    throw new Error('--arm64 goes with --release. For one build, set CXX=aarch64-linux-gnu-g++.');
  console.log(await (isRelease ? buildForRelease(process.cwd(), withArm64) : buildPackage(process.cwd())));
} catch (error) {
  console.error(`warpdock-build: ${(error as Error).message}`);
  process.exitCode = 1;
}
