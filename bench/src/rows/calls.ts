import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { add } from '@warpdock/kernels-sum';
import { checkEach, checkSums, randomFloats } from '../data.js';
import type { Row } from '../row.js';
import { prepareAdd } from './add.js';

const SMALL = 1024;
const GRAPH_KERNELS = 100;

export const CALL_ROWS: readonly Row[] = [
  {
    id: 'call',
    title: 'One call, `add` of 1,024, `out` given',
    target: 1.7,
    calls: 20_000,
    prepare: (ctx) => prepareAdd(ctx, SMALL),
  },
  {
    id: 'call-allocating',
    title: 'One call, allocating and disposing its output',
    target: 1.6,
    calls: 20_000,
    prepare(ctx) {
      const [hostA, hostB] = [randomFloats(SMALL, 'a'), randomFloats(SMALL, 'b')];
      const [a, b] = [ctx.from(hostA), ctx.from(hostB)];
      return { run: () => add(a, b).dispose(), check: () => checkSums(add(a, b).readSync(), hostA, hostB) };
    },
  },
  {
    id: 'graph',
    title: 'A graph of 100 dependent `add`s of 1,024, per kernel',
    targetMicroseconds: 1,
    calls: 200,
    per: GRAPH_KERNELS,
    prepare(ctx) {
      const step = randomFloats(SMALL, 'a');
      const [a, out] = [ctx.from(step), ctx.empty('float32', SMALL)];
      const graph = ctx.capture(() => {
        for (let kernel = 0; kernel < GRAPH_KERNELS; kernel++) add(kernel === 0 ? a : out, a, { out });
      });
      const expected = (index: number): number => (step[index] as number) * (GRAPH_KERNELS + 1);
      return { run: () => graph.launch(), check: () => checkEach(out.readSync(), expected, 1e-5) };
    },
  },
  {
    id: 'process-start',
    title: 'Process start to first result',
    target: 1.3,
    calls: 1,
    prepare(ctx) {
      const script = fileURLToPath(new URL('../first-result.js', import.meta.url));
      const env = { ...process.env, WARPDOCK_DEVICE: ctx.device.id };
      let output = '';
      const run = (): void => {
        output = execFileSync(process.execPath, [script], { env, encoding: 'utf8' });
      };
      return { run, check: () => checkEach([Number(output)], () => 2) };
    },
  },
];
