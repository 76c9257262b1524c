import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openModule } from '@warpdock/module';
import { checkEach, checkSums, randomFloats } from '../data.js';
import { temporaryFolder } from '../folder.js';
import type { Row } from '../row.js';

const SMALL = 1024;
/** peers/fused.py has the same. */
const SOURCE = `extern "C" __global__ void add(const float* a, const float* b, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}`;

export const MODULE_ROWS: readonly Row[] = [
  {
    id: 'module-launch',
    title: 'One launch of a raw kernel on 1,024 elements',
    target: 1.4,
    calls: 20_000,
    async prepare(ctx) {
      const [hostA, hostB] = [randomFloats(SMALL, 'a'), randomFloats(SMALL, 'b')];
      const [a, b, out] = [ctx.from(hostA), ctx.from(hostB), ctx.empty('float32', SMALL)];
      const add = (await openModule(ctx, { source: SOURCE })).kernel('add');
      return {
        run: () => add(a, b, out, SMALL, { grid: 4, block: 256 }),
        check: () => checkSums(out.readSync(), hostA, hostB),
      };
    },
  },
  {
    id: 'module-open',
    title: '`openModule` of a cached file',
    targetMicroseconds: 20_000,
    calls: 5,
    prepare(ctx) {
      const folder = temporaryFolder();
      const path = join(folder.path, 'add.cu');
      writeFileSync(path, SOURCE);
      let parameterCount = 0;
      return {
        async run() {
          using module = await openModule(ctx, path);
          module.kernel('add');
          parameterCount = module.kernels[0]?.parameters.length ?? 0;
        },
        check() {
          folder[Symbol.dispose]();
          checkEach([parameterCount], () => 4);
        },
      };
    },
  },
];
