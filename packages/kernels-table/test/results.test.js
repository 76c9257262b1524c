// What a kernel with a count returns.
import { createContext } from '@warpdock/core';
import { filter, groupBy, nonzero, unique } from '@warpdock/kernels-table';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';

const valuesOf = (buffer) => Array.from(buffer.readSync(), Number);
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

/** `used` is what the context holds beside the two inputs. */
function open() {
  const ctx = createContext();
  onTestFinished(() => ctx.dispose());
  const [x, mask] = [ctx.from(Int32Array.of(1, 2, 3, 4)), ctx.from([0, 0, 1, 1], { dtype: 'bool' })];
  const inputs = ctx.memory().used;
  return { ctx, x, mask, used: () => ctx.memory().used - inputs };
}

test('the outputs have only the valid rows, and padded has all the room', () => {
  const { ctx } = open();
  const agree = (numbers) =>
    ctx.scope(() => {
      const flags = numbers.map((number) => number > 0);
      const [x, mask] = [ctx.from(numbers, { dtype: 'int32' }), ctx.from(flags, { dtype: 'bool' })];
      const keys = [...new Set(numbers)].sort((a, b) => a - b);
      const counts = keys.map((key) => numbers.filter((number) => number === key).length);
      for (const [result, expected] of [
        [filter(x, mask), { values: numbers.filter((number) => number > 0) }],
        [nonzero(mask), { indices: [...numbers.keys()].filter((at) => flags[at]) }],
        [unique(x), { values: keys, counts }],
        [groupBy(x, x), { keys, values: keys.map((key, at) => key * counts[at]) }],
      ]) {
        const { count, ...outputs } = result;
        expect(Object.keys(outputs)).toEqual(Object.keys(expected));
        for (const [name, rows] of Object.entries(expected)) {
          expect([valuesOf(outputs[name]), valuesOf(count)]).toEqual([rows, [rows.length]]);
          expect(result.padded[name].shape).toEqual([numbers.length]);
        }
      }
    });
  fc.assert(fc.property(fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 40 }), agree));
});

test('the rows of a call on a stream can be had after the stream is disposed of', () => {
  const { ctx, x, mask } = open();
  const result = ctx.scope(() => filter(x, mask, { stream: ctx.createStream() }));
  expect(valuesOf(result.values)).toEqual([3, 4]);
});

describe('memory', () => {
  test.each([
    ['the result', (result) => [result]],
    ['padded', (result) => [result.padded]],
    ['each output', (result) => Object.values(result)],
    ['each padded output', (result) => Object.values(result.padded)],
  ])('is freed by disposing of %s', (_, partsOf) => {
    const { ctx, x, mask, used } = open();
    for (const isRead of [false, true])
      for (const call of [() => filter(x, mask), () => ctx.scope(() => filter(x, mask))]) {
        const result = call();
        if (isRead) expect(result.values).toBe(result.values);
        for (const part of partsOf(result)) part.dispose();
        expect(used()).toBe(0);
        expect(() => result.values.readSync()).toThrow(failure('ERR_DISPOSED', /disposed/));
      }
  });

  test.each([
    ['an output', (result) => result.values],
    ['a padded output', (result) => result.values && result.padded.values],
  ])('leaves a scope with %s alone', (_, pick) => {
    const { ctx, x, mask, used } = open();
    const values = ctx.scope(() => pick(filter(x, mask)));
    expect([valuesOf(values.subarray(0, 2)), used()]).toEqual([[3, 4], 16]);
    values.dispose();
    expect(used()).toBe(0);
  });

  test('leaves a scope with a result that was read in it, or with its kept output', () => {
    const { ctx, x, mask, used } = open();
    const [result, kept] = [[], []];
    const returned = ctx.scope(() => {
      result.push(filter(x, mask));
      kept.push(ctx.keep(filter(x, mask).values));
      return { nested: result, rows: result[0].values.length };
    });
    expect([returned.rows, valuesOf(result[0].values), valuesOf(kept[0])]).toEqual([2, [3, 4], [3, 4]]);
    for (const part of [...result, ...kept]) part.dispose();
    expect(used()).toBe(0);
  });

  test('goes to the trimmed result, even if an output was read before', async () => {
    const { x, mask, used } = open();
    const result = filter(x, mask);
    const early = result.values;
    const trimmed = await result.trimmed();
    early.dispose();
    result.dispose();
    expect(valuesOf(trimmed.values)).toEqual([3, 4]);
    trimmed.dispose();
    expect(used()).toBe(0);
  });
});

describe('out', () => {
  test("stays the caller's, whole and usable", () => {
    const { ctx, x, mask } = open();
    const values = ctx.empty('int32', 4);
    const result = filter(x, mask, { out: { values } });
    expect([result.padded.values === values, valuesOf(result.values)]).toEqual([true, [3, 4]]);
    result.values.dispose();
    result.dispose();
    expect(valuesOf(values.subarray(0, 2))).toEqual([3, 4]);
  });

  test('may be an earlier result, which then has the new rows', () => {
    const { x, mask, used } = open();
    const first = filter(x, mask);
    expect(valuesOf(first.values)).toEqual([3, 4]);
    mask.write([1, 0, 0, 0]);
    expect(valuesOf(filter(x, mask, { out: first }).values)).toEqual([1]);
    expect(valuesOf(first.values)).toEqual([1]);
    expect(() => filter(x, mask, { out: { ...first } })).toThrow(failure('ERR_SHAPE', /out.values.*padded/));
    for (const output of Object.values(first)) output.dispose();
    expect(used()).toBe(0);
  });
});

describe('in a graph', () => {
  test('only padded can be had during the capture', () => {
    const { ctx, x, mask, used } = open();
    for (const take of [(result) => result.values, (result) => result.trimmed()])
      expect(() => ctx.capture(() => take(filter(x, mask)))).toThrow(
        failure('ERR_CAPTURE', /filter.*`padded`/),
      );
    expect(used()).toBe(0);
    // A scope that read the result's outputs would throw here.
    const graph = ctx.capture(() => ctx.scope(() => filter(x, mask)).padded);
    graph.launch();
    expect([valuesOf(graph.result.values.subarray(0, 2)), valuesOf(graph.result.count)]).toEqual([
      [3, 4],
      [2],
    ]);
  });

  test('there are no rows before the first launch, and the latest rows after each', async () => {
    const { ctx, x, mask, used } = open();
    const graph = ctx.capture(() => filter(x, mask));
    expect(() => graph.result.values).toThrow(failure('ERR_CAPTURE', /hasn't been launched/));
    await expect(graph.result.trimmed()).rejects.toEqual(failure('ERR_CAPTURE', /hasn't been launched/));
    for (const flags of [
      [1, 1, 1, 0],
      [0, 1, 0, 0],
      [0, 0, 1, 0],
      [0, 0, 0, 0],
      [1, 1, 1, 1],
    ]) {
      mask.write(flags);
      ctx.scope(() => graph.launch({ stream: ctx.createStream() }));
      expect(valuesOf(graph.result.values)).toEqual([1, 2, 3, 4].filter((_, at) => flags[at]));
    }
    graph.dispose();
    expect(used()).toBe(0);
  });
});

test.each([
  [({ x }) => groupBy([x, x], x), /rowKeys: expected a DeviceBuffer, got an array of buffers.*combine them/],
  [({ x }) => groupBy(x, [x, x]), /rowValues: .*an array of buffers/],
  [({ x }) => groupBy(['a', 'b'], x), /only numbers: give each text a code/],
  [({ x }) => groupBy({ values: x, labels: ['a'] }, x), /in it: \.values\.$/],
  [({ x, mask }) => unique(filter(x, mask)), /in it: \.values or \.count\.$/],
  [({ x, mask }) => unique(filter(x, mask).trimmed()), /Await it first/],
])('what is passed in place of a buffer is named: %#', async (call, message) => {
  const inputs = open();
  expect(() => call(inputs)).toThrow(failure('ERR_ARGUMENT', message));
  await inputs.ctx.synchronize();
});
