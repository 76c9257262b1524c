// Writes what turbo can't see by itself, the compilers and architectures, into files that it hashes.
import { writeIfChanged } from '../packages/kit/dist/native-build/files.js';
import { describeToolchain, detectToolchain } from '../packages/kit/dist/native-build/toolchain.js';
import { inRoot, reportingErrors } from './support.js';

reportingErrors(() => {
  const toolchain = detectToolchain();
  writeIfChanged(inRoot('.toolchain/host.json'), JSON.stringify(toolchain.host));
  writeIfChanged(inRoot('.toolchain/cuda.json'), JSON.stringify(toolchain.cuda));
  console.log(`Building ${describeToolchain(toolchain)}.`);
});
