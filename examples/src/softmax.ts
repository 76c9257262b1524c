// node examples/dist/softmax.js [ROWS] [COLUMNS]: the softmax of each row, in three passes and with no temporary matrix.
import { createContext, type DeviceBuffer } from '@warpdock/core';
import { elementwise, grid } from '@warpdock/jit';

const same = elementwise((x) => x);
// Subtracting a row's greatest element first keeps exp from overflowing.
const weight = elementwise((x, greatest, total) => Math.exp(x - greatest) / total);

function softmax(x: DeviceBuffer<'float32'>): DeviceBuffer<'float32'> {
  return x.context.scope(() => {
    const eachRow = { axis: -1, keepDims: true };
    const greatest = same.max(x, eachRow);
    return weight(x, greatest, weight.sum(x, greatest, 1, eachRow));
  });
}

const shape = [Number(process.argv[2] ?? 4096), Number(process.argv[3] ?? 4096)];
const context = createContext();
const scores = grid(([row, column]) => 1000 + 3 * Math.sin(row + column), { to: 'float32' })({
  shape,
  context,
});

const chances = softmax(scores);
const firstRow = await chances.subarray(0, 1).read();
const worst = await elementwise((total) => Math.abs(total - 1))
  .max(same.sum(chances, { axis: -1 }))
  .item();
console.log(
  `The first row starts ${Array.from(firstRow.subarray(0, 3), (value) => value.toPrecision(4)).join(', ')}`,
);
console.log(`On ${context.device.name}, every row sums to 1 within ${worst.toExponential(1)}`);
