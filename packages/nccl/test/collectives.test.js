import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failure, runRanks } from './support.js';

const range = (length) => [...Array(length).keys()];
const FLOATS = ['float16', 'bfloat16', 'float32', 'float64'];
const REDUCIBLE = ['int8', 'uint8', 'int32', 'uint32', 'int64', 'uint64', ...FLOATS];
const total = (values) => values.reduce((a, b) => a + b);
const COMBINE = {
  sum: total,
  mean: (values) => total(values) / values.length,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
};

describe.each([1, 2, 3])('%i ranks', (size) => {
  test('reductions agree with a plain loop, for every dtype and op', async () => {
    const cases = REDUCIBLE.flatMap((dtype) =>
      Object.keys(COMBINE)
        .filter((op) => op !== 'mean' || FLOATS.includes(dtype))
        .map((op) => ({ dtype, op })),
    );
    const drawn = fc.array(fc.integer({ min: 0, max: 40 }), { minLength: 5 * size, maxLength: 5 * size });
    const samples = fc.sample(drawn, size * cases.length);
    for (const one of cases)
      one.inputs = samples
        .splice(0, size)
        .map((x) => x.map((value) => value - (one.dtype[0] === 'u' ? 0 : 20)));
    const results = await runRanks(
      size,
      async ({ ctx, join, rank, size, cases }) => {
        const group = await join();
        const outputs = [];
        for (const { dtype, op, inputs } of cases) {
          const x = ctx.from(inputs[rank], { dtype, shape: [size, 5] });
          const both = await Promise.all([group.allReduce(x, { op }), group.reduceScatter(x, { op })]);
          outputs.push(await Promise.all([...both, x].map((buffer) => buffer.toArray())));
        }
        return outputs;
      },
      { cases },
    );
    for (const [at, { dtype, op, inputs }] of cases.entries()) {
      // NCCL divides each term of a mean by itself, and rounds it.
      const near = (value) => (op === 'mean' ? expect.closeTo(value, dtype.endsWith('16') ? 0 : 4) : value);
      const rows = range(size).map((row) =>
        range(5).map((column) => near(COMBINE[op](inputs.map((x) => x[5 * row + column])))),
      );
      for (const [rank, outputs] of results.entries()) {
        const [all, own, input] = outputs[at];
        expect([all, own, input.flat()], `${op} of ${dtype}`).toEqual([rows, rows[rank], inputs[rank]]);
      }
    }
  });

  test.each([true, false])('every kind of buffer is moved, with checkCalls %s', async (checkCalls) => {
    const results = await runRanks(
      size,
      async ({ ctx, join, rank, size, checkCalls }) => {
        const group = await join({ checkCalls });
        const [next, previous] = [(rank + 1) % size, (rank + size - 1) % size];
        const outputs = [];
        for (const x of [
          ctx.from([[rank, -1, 7]], { dtype: 'int16' }),
          ctx.from([9, rank % 2, 1].map(Boolean), { dtype: 'bool' }).subarray(1),
          ctx.from([rank + 0.5], { dtype: 'float64', shape: [] }),
          ctx.empty('float32', [0, 2]),
        ]) {
          const moved = await Promise.all([
            group.allGather(x),
            group.broadcast(x, { root: size - 1 }),
            group.send(x, { to: next }),
            group.receive(x.dtype, x.shape, { from: previous }),
          ]);
          outputs.push(moved.map((y) => y && [y.dtype, y.shape, Array.from(y.readSync())]));
        }
        return outputs;
      },
      { checkCalls },
    );
    const kinds = [
      ['int16', [1, 3], (rank) => [rank, -1, 7]],
      ['bool', [2], (rank) => [rank % 2, 1]],
      ['float64', [], (rank) => [rank + 0.5]],
      ['float32', [0, 2], () => []],
    ];
    expect(results).toEqual(
      range(size).map((rank) =>
        kinds.map(([dtype, shape, valuesOf]) => [
          [dtype, [size, ...shape], range(size).flatMap(valuesOf)],
          [dtype, shape, valuesOf(size - 1)],
          null,
          [dtype, shape, valuesOf((rank + size - 1) % size)],
        ]),
      ),
    );
  });
});

test('a call takes its input as it is at that point, whichever streams touch it', async () => {
  const results = await runRanks(2, async ({ ctx, join, rank }) => {
    const group = await join();
    const [writer, stream] = [ctx.createStream(), ctx.createStream()];
    const x = ctx.empty('int32', 2 ** 21);
    const sums = [1, 10, 100].map((scale) => {
      x.write(new Int32Array(x.length).fill(scale * (rank + 1)), { stream: writer });
      return group.allReduce(x, { stream });
    });
    x.dispose();
    return (await Promise.all(sums)).map((sum) => [...new Set(sum.readSync())]);
  });
  expect(results).toEqual(Array(2).fill([[3], [30], [300]]));
});

test('two ranks need not batch their transfers alike', async () => {
  const results = await runRanks(2, async ({ ctx, join, rank }) => {
    const group = await join();
    if (rank === 0)
      return Promise.all([1, 2, 3].map((n) => group.send(ctx.from(new Uint8Array(n).fill(n)), { to: 1 })));
    const received = [];
    for (const n of [1, 2, 3]) received.push(await (await group.receive('uint8', n, { from: 0 })).toArray());
    return received;
  });
  expect(results[1]).toEqual([[1], [2, 2], [3, 3, 3]]);
});

test('the event loop and the context go on while a rank waits for another', async () => {
  // Rank 1 takes each step only after rank 0 has done other work in the middle of it.
  const results = await runRanks(
    2,
    async ({ ctx, joinGroup, idFile, rank, size, fs, folder, sleep, waitFor }) => {
      const meanwhile = async (name, step) => {
        if (rank === 1) return waitFor(name).then(step);
        const pending = step();
        await sleep(300);
        await ctx.from(Int32Array.of(1)).clone().read();
        await ctx.synchronize();
        fs.writeFileSync(`${folder}/${name}`, '');
        return pending;
      };
      const group = await meanwhile('joining', () => joinGroup(ctx, { idFile, rank, size }));
      const x = ctx.from(Int32Array.of(rank + 1));
      const first = await meanwhile('connecting', () => group.allReduce(x));
      const second = await meanwhile('running', () => group.allReduce(first));
      return second.item();
    },
  );
  expect(results).toEqual([6, 6]);
});

test('scopes own the results and the group, and nothing else is left behind', async () => {
  const results = await runRanks(2, async ({ ctx, join, attempt }) => {
    let [group, sum] = [];
    const value = await ctx.scopeAsync(async () => {
      group = await join();
      const x = ctx.from([[1], [2]], { dtype: 'int32' });
      sum = await group.reduceScatter(await group.allReduce(x));
      return sum.item();
    });
    const afterwards = [await attempt(() => sum.read()), await attempt(() => group.allGather(sum))];
    return [value, ctx.memory().used, afterwards];
  });
  const afterwards = [
    failure('ERR_DISPOSED', /disposed/),
    failure('ERR_DISPOSED', /the group has been disposed/),
  ];
  expect(results).toEqual([
    [4, 0, afterwards],
    [8, 0, afterwards],
  ]);
});

test('a call under way outlives the disposal of its group and its context', async () => {
  const results = await runRanks(2, async ({ ctx, join, rank, meet, sleep }) => {
    const group = await join();
    const x = ctx.from(new Float32Array(2 ** 20).fill(rank + 1));
    if (rank === 1) {
      await meet('disposed');
      return [...new Set(await (await group.allReduce(x)).read())];
    }
    const pending = group.allReduce(x);
    const left = group.dispose();
    await sleep(100);
    ctx.dispose();
    await meet('disposed');
    await Promise.all([pending, left]);
    return 'settled';
  });
  expect(results).toEqual(['settled', [3]]);
});

test('wrong arguments are refused before anything is sent', async () => {
  const [[errors, used, sum]] = await runRanks(1, async ({ ctx, join, attempt, createContext }) => {
    const group = await join();
    const [x, shorts] = [ctx.from(Int32Array.of(1, 2)), ctx.from(Int16Array.of(1))];
    const before = ctx.memory().used;
    const errors = [];
    for (const call of [
      () => group.allReduce([1, 2]),
      () => group.allReduce(createContext().empty('int32', 1)),
      () => group.allReduce(x, { op: 'toString' }),
      () => group.allReduce(x, { out: x }),
      () => group.allReduce(x, { op: 'mean' }),
      () => group.allReduce(shorts),
      () => group.reduceScatter(x),
      () => group.allGather(x, { stream: 1 }),
      () => group.broadcast(x, { root: 1 }),
      () => group.send(x),
      () => group.receive('int33', 1, { from: 0 }),
      () => ctx.capture(() => void group.allReduce(x)),
    ])
      errors.push(await attempt(call));
    return [errors, ctx.memory().used - before, await (await group.allReduce(x)).toArray()];
  });
  expect(errors).toEqual([
    failure('ERR_ARGUMENT', /allReduce: expected a DeviceBuffer/),
    failure('ERR_CONTEXT_MISMATCH', /allReduce/),
    failure('ERR_ARGUMENT', /one of sum, mean, min, max/),
    failure('ERR_ARGUMENT', /"out"/),
    failure('ERR_DTYPE', /by mean.*got int32/),
    failure('ERR_DTYPE', /got int16. Cast it/),
    failure('ERR_SHAPE', /a first axis of 1/),
    failure('ERR_ARGUMENT', /a Stream/),
    failure('ERR_RANGE', /root.*from 0 to 0/),
    failure('ERR_ARGUMENT', /send to/),
    failure('ERR_DTYPE', /int33/),
    failure('ERR_CAPTURE', /allReduce can't be part of a graph/),
  ]);
  expect([used, sum]).toEqual([0, [1, 2]]);
});
