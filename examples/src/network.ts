// node examples/dist/network.js [ROWS]: the forward pass of a two-layer network, on random points.
import { createContext } from '@warpdock/core';
import { matmul } from '@warpdock/kernels-linalg';
import { divide, exp, maximum, multiply, subtract } from '@warpdock/kernels-math';
import { normal } from '@warpdock/kernels-random';
import { argmax, histogram, max, mean } from '@warpdock/kernels-stats';
import { add, sum } from '@warpdock/kernels-sum';

const [INPUTS, HIDDEN, CLASSES] = [64, 256, 10];
const rows = Number(process.argv[2] ?? 100_000);

const ctx = createContext();
let seed = 0;
const random = (shape: number[], scale: number) =>
  multiply(normal(ctx.empty('float32', shape), { seed: seed++ }), scale);

// Real weights would come from readArray. These have PyTorch's layout, with a row for each output.
const layerOf = (inputs: number, outputs: number) => ({
  weights: random([outputs, inputs], Math.sqrt(2 / inputs)),
  bias: random([outputs], 0.1),
});
const [points, first, second] = [
  random([rows, INPUTS], 1),
  layerOf(INPUTS, HIDDEN),
  layerOf(HIDDEN, CLASSES),
];

const { counts, confidence } = ctx.scope(() => {
  const hidden = maximum(add(matmul(points, first.weights, { transposeB: true }), first.bias), 0);
  const scores = add(matmul(hidden, second.weights, { transposeB: true }), second.bias);
  // keepDims leaves a column, which broadcasts along each row.
  const powers = exp(subtract(scores, max(scores, { axis: 1, keepDims: true })));
  const probabilities = divide(powers, sum(powers, { axis: 1, keepDims: true }));
  return {
    counts: histogram(argmax(probabilities, { axis: 1 }), { bins: CLASSES, min: 0, max: CLASSES }),
    confidence: mean(max(probabilities, { axis: 1 })),
  };
});

console.log(`Points in each class: ${(await counts.read()).join(', ')}`);
console.log(`Mean confidence: ${(await confidence.item()).toFixed(4)}`);
