// TPC-H's first and sixth queries, from a file to their numbers, with kernels and in SQL.
import type { Context, DeviceBuffer } from '@warpdock/core';
import { readTable, type TableColumn } from '@warpdock/io';
import { elementwise } from '@warpdock/jit';
import { groupBy } from '@warpdock/kernels-table';

export interface Query {
  readonly columns: readonly string[];
  /** The numbers of the result, row after row. */
  answer(columns: readonly TableColumn[]): Promise<number[]>;
  /** Of the table `items`. */
  readonly sql: string;
}

type Floats = DeviceBuffer<'float64'>;
type Integers = DeviceBuffer<'int32'>;

const dayOf = (date: string): number => Date.parse(date) / 86_400_000;

const keyOf = elementwise((flag, status, shipped, last) => (shipped <= last ? flag * 256 + status : -1), {
  to: 'int16',
});
const discounted = elementwise((price, discount) => price * (1 - discount));
const taxed = elementwise((price, tax) => price * (1 + tax));

export const FIRST_QUERY: Query = {
  columns: [
    'l_quantity',
    'l_extendedprice',
    'l_discount',
    'l_tax',
    'l_returnflag',
    'l_linestatus',
    'l_shipdate',
  ],
  async answer(columns) {
    const [quantity, price, discount, tax] = columns.map(({ raw }) => raw) as [
      Floats,
      Floats,
      Floats,
      Floats,
    ];
    const [flag, status, shipped] = columns.slice(4) as [TableColumn, TableColumn, TableColumn];
    const keys = keyOf(
      flag.raw as Integers,
      status.raw as Integers,
      shipped.raw as Integers,
      dayOf('1998-09-02'),
    );
    const net = discounted(price, discount);
    const groups = await Promise.all([
      ...[quantity, price, net, taxed(net, tax), discount].map((values) =>
        groupBy(keys, values, { op: 'sum' }).trimmed(),
      ),
      groupBy(keys, keys, { op: 'count' }).trimmed(),
    ]);
    const [found, ...totals] = await Promise.all([
      groups[0]?.keys.read(),
      ...groups.map(({ values }) => values.read()),
    ]);
    const rows = Array.from(found as Int16Array, (key, group) => {
      const [units = 0, gross = 0, afterDiscount = 0, charge = 0, discounts = 0, count = 0] = totals.map(
        (values) => Number(values[group]),
      );
      const name = `${flag.labels?.[key >> 8]} ${status.labels?.[key & 255]}`;
      return {
        key,
        name,
        numbers: [
          units,
          gross,
          afterDiscount,
          charge,
          units / count,
          gross / count,
          discounts / count,
          count,
        ],
      };
    });
    return rows
      .filter(({ key }) => key >= 0)
      .sort((a, b) => a.name.localeCompare(b.name))
      .flatMap(({ numbers }) => numbers);
  },
  sql: `SELECT sum(l_quantity), sum(l_extendedprice), sum(l_extendedprice * (1 - l_discount)),
      sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
    FROM items WHERE l_shipdate <= DATE '1998-09-02' GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus`,
};

const revenueOf = elementwise((price, discount, quantity, shipped, first, end) =>
  shipped >= first && shipped < end && discount >= 0.05 && discount <= 0.07 && quantity < 24
    ? price * discount
    : 0,
);

export const SIXTH_QUERY: Query = {
  columns: ['l_extendedprice', 'l_discount', 'l_quantity', 'l_shipdate'],
  async answer(columns) {
    const [price, discount, quantity, shipped] = columns.map(({ raw }) => raw) as [
      Floats,
      Floats,
      Floats,
      Integers,
    ];
    return [
      Number(
        await revenueOf
          .sum(price, discount, quantity, shipped, dayOf('1994-01-01'), dayOf('1995-01-01'))
          .item(),
      ),
    ];
  },
  sql: `SELECT sum(l_extendedprice * l_discount) FROM items
    WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24`,
};

export function runQuery(ctx: Context, { columns, answer }: Query, path: string): Promise<number[]> {
  return ctx.scopeAsync(async () => {
    // pyarrow writes a whole float to CSV without its point.
    const table = await readTable(ctx, path, { columns, dtypes: { l_quantity: 'float64' } });
    return answer(columns.map((name) => table.columns[name] as TableColumn));
  });
}
