// The CPU backend beside plain JavaScript.
import { type Context, createContext } from '@warpdock/core';
import { knn } from '@warpdock/kernels-search';
import { sort } from '@warpdock/kernels-sort';
import { add, sum } from '@warpdock/kernels-sum';
import { fill } from '@warpdock/kernels-zero';
import { checkEach, checkSums, randomFloats } from '../data.js';
import { addLoop, searchLoop, sumLoop } from '../loops.js';
import type { Figures, Table } from '../table.js';
import { randomVectors } from '../vectors.js';
import { compare } from './beside-javascript.js';

const LENGTH = 2 ** 24;

function* comparisons(ctx: Context): Generator<Figures[number]> {
  const [a, b, c] = [randomFloats(LENGTH, 'a'), randomFloats(LENGTH, 'b'), new Float32Array(LENGTH)];
  const [x, y, out] = [ctx.from(a), ctx.from(b), ctx.from(c)];
  yield compare(
    ctx,
    '`add` of 2^24, beside a loop',
    1,
    () => add(x, y, { out }),
    () => addLoop(a, b, c),
  );
  checkSums(out.readSync(), a, b);
  yield compare(
    ctx,
    '`sum`, beside a loop',
    1,
    () => sum(x),
    () => sumLoop(a),
  );
  checkEach(sum(x).readSync(), () => sumLoop(a), 2 ** -23);
  yield compare(
    ctx,
    "`fill`, beside the typed array's",
    1,
    () => fill(out, 7),
    () => c.fill(7),
  );
  checkEach(out.readSync(), () => 7);
  yield compare(
    ctx,
    "`sort`, beside the typed array's",
    1,
    () => sort(x, { out }),
    () => c.set(a.toSorted()),
  );
  checkEach(out.readSync(), (index) => c[index] as number);

  const [vectors, query] = [
    randomVectors(ctx, 'float32', 200_000, 768, 1),
    randomVectors(ctx, 'float32', 1, 768, 2),
  ];
  const [hostVectors, hostQuery] = [vectors.readSync(), query.readSync()];
  const plainSearch = (): number => searchLoop(hostVectors, hostQuery);
  yield compare(
    ctx,
    '`knn`, 200,000 × 768, 1 query, beside a loop',
    6,
    () => knn(vectors, query, { k: 10 }),
    plainSearch,
  );
  checkEach([Number(knn(vectors, query, { k: 10 }).indices.readSync()[0])], plainSearch);
}

export const CPU: Table = {
  id: 'cpu',
  measure() {
    using ctx = createContext({ device: 'cpu' });
    return [...comparisons(ctx)];
  },
};
