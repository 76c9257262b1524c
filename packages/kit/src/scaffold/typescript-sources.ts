/** The sources of a new package whose kernel is written in TypeScript. */
export function typescriptSourcesFor(kernel: string): Record<string, string> {
  return {
    'src/index.ts': `import { defineKernel } from '@warpdock/core/extend';
import { ${kernel}Rows } from './kernel.js';

export const ${kernel} = defineKernel(import.meta.url, {
  name: '${kernel}',
  summary: 'Subtracts from each row its least element.',
  dtypes: ['float32', 'float64'],
  inputs: [{ name: 'x', shape: ['...', 'columns'] }],
  outputs: { out: { shape: ['...', 'columns'], mayAlias: ['x'] } },
  run({ x, out }, launch) {
    const columns = x.shape[x.shape.length - 1];
    const shape = [x.length / columns, columns];
    ${kernel}Rows(x.reshape(shape), out.reshape(shape), { grid: shape[0], ...launch });
  },
  examples: (size) => [{ shapes: { x: [Math.ceil(size / 1000), Math.min(size, 1000)] } }],
  reference: {
    all({ x: { data, shape } }) {
      const [values, columns] = [Array.from(data), shape[shape.length - 1]];
      const result: number[] = [];
      for (let start = 0; start < values.length; start += columns) {
        const row = values.slice(start, start + columns);
        const least = Math.min(...row);
        result.push(...row.map((value) => value - least));
      }
      return result;
    },
  },
});
`,
    'src/kernel.ts': `import { type DeviceArray, kernel } from '@warpdock/jit';

type Rows = DeviceArray<'float32' | 'float64', 2>;

/** Each block takes one row, and its threads share out the columns. */
export const ${kernel}Rows = kernel(
  ({ threadIdx, blockIdx, blockDim, blockMin }, x: Rows, out: Rows) => {
    const row = x[blockIdx.x];
    let least = Infinity;
    for (let i = threadIdx.x; i < row.length; i += blockDim.x) least = Math.min(least, row[i]);
    least = blockMin(least);
    for (let i = threadIdx.x; i < row.length; i += blockDim.x) out[blockIdx.x][i] = row[i] - least;
  },
  { block: 256 },
);
`,
  };
}
