import { cast, greater, less, multiply, where } from '@warpdock/kernels-math';
import { arange } from '@warpdock/kernels-shape';
import { filter, groupBy, lookup } from '@warpdock/kernels-table';
import { checkEach, LARGE, noise, randomBelow, randomFloats } from '../data.js';
import type { Row } from '../row.js';

const ROWS = 2 ** 26;
/** Multiplying by an odd number scatters small integers over the dtype's whole range, and keeps them distinct. */
const [SPREAD_32, SPREAD_64] = [-1640531535, 0x1e3779b97f4a7c15n];

function groupRow(id: string, title: string, count: number, target?: number, commonShare = 0): Row {
  return {
    id: `arrays-group-${id}`,
    title: `\`groupBy\` sum, 2^26 rows, ${title}`,
    target,
    calls: 10,
    prepare(ctx) {
      const isCommon = less(randomBelow(ctx, ROWS, 100, 2), BigInt(100 * commonShare));
      const groups = where(isCommon, 7, cast(randomBelow(ctx, ROWS, count), { to: 'int32' }));
      const [keys, values] = [multiply(groups, SPREAD_32), randomFloats(ROWS, 'a')];
      const x = ctx.from(values);
      const out = { ...groupBy(keys, x).padded };
      const check = (): void => {
        const [ofRows, sums] = [groups.readSync(), new Float64Array(count + 8).fill(Number.NaN)];
        for (let row = 0; row < ROWS; row++) {
          const group = ofRows[row] as number;
          sums[group] = (sums[group] || 0) + (values[row] as number);
        }
        const present = new Int32Array(sums.length)
          .map((_, group) => group)
          .filter((group) => !Number.isNaN(sums[group]));
        checkEach([Number(out.count.itemSync())], () => present.length);
        const rising = present.map((group) => Math.imul(group, SPREAD_32)).sort();
        checkEach(out.keys.subarray(0, present.length).readSync(), (index) => rising[index] as number);
        // This factor undoes SPREAD_32.
        const sumAt = (index: number): number =>
          sums[Math.imul(rising[index] as number, 244002641)] as number;
        checkEach(out.values.subarray(0, present.length).readSync(), sumAt, 2 ** -23);
      };
      return { run: () => groupBy(keys, x, { out }), check };
    },
  };
}

export const TABLE_ROWS: readonly Row[] = [
  {
    id: 'arrays-filter',
    title: '`filter`, half of 2^28',
    target: 2.3,
    bytes: 7 * LARGE,
    calls: 10,
    prepare(ctx) {
      const values = randomFloats(LARGE, 'a');
      const [x, mask] = [ctx.from(values), greater(noise(ctx, LARGE), 0)];
      const out = { ...filter(x, mask).padded };
      const check = (): void => {
        const [flags, kept] = [mask.readSync(), new Float32Array(LARGE + 1)];
        let count = 0;
        for (let row = 0; row < LARGE; count += flags[row++] as number) kept[count] = values[row] as number;
        checkEach([Number(out.count.itemSync())], () => count);
        checkEach(out.values.subarray(0, count).readSync(), (index) => kept[index] as number);
      };
      return { run: () => filter(x, mask, { out }), check };
    },
  },
  groupRow('3', '3 sparse int32 keys', 3),
  groupRow('100', '100 keys', 100, 15),
  groupRow('10000', '10,000 keys', 10_000, 4),
  groupRow('10000000', '10M keys', 10_000_000, 4),
  groupRow('skewed', 'one key in nine rows of ten', 10_000_000, undefined, 0.9),
  {
    id: 'arrays-lookup',
    title: '`lookup`, 2^26 int64 keys in 2^22',
    target: 4,
    calls: 10,
    prepare(ctx) {
      const positions = randomBelow(ctx, ROWS, 2 ** 22);
      const [table, keys] = [
        multiply(arange(ctx.empty('int64', 2 ** 22)), SPREAD_64),
        multiply(positions, SPREAD_64),
      ];
      const out = lookup(table, keys);
      const check = (): void => {
        if (Buffer.compare(out.readBytesSync(), positions.readBytesSync()) !== 0)
          throw new Error('an index is wrong');
      };
      return { run: () => lookup(table, keys, { out }), check };
    },
  },
];
