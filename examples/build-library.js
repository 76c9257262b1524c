// Builds the examples' plain CUDA library as its author would, with nvcc alone.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';

const { nvcc, architectures, absence } = JSON.parse(readFileSync('../.toolchain/cuda.json', 'utf8'));
mkdirSync('lib', { recursive: true });
if (nvcc) {
  const flags = [
    '-shared',
    '-Xcompiler=-fPIC,-Wall,-Wextra',
    `-arch=sm_${Number.parseInt(architectures[0], 10)}`,
  ];
  execFileSync(nvcc, [...flags, 'src/interop/plain.cu', '-ldl', '-o', 'lib/plain.so'], { stdio: 'inherit' });
} else {
  console.log(`The interop examples' library was not built: ${absence}.`);
}
