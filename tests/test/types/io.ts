import type { Context, DeviceBuffer } from '@warpdock/core';
import { fromArrow, readArray, readChunks, readTable, type Table, toArrow, writeTable } from '@warpdock/io';
import { is } from './is.js';

declare const ctx: Context, f16: DeviceBuffer<'float16'>;

is<DeviceBuffer<'float16'>>()(await readArray(ctx, 'a.npy', { into: f16 }));
const table = await readTable(ctx, 'a.csv', { dtypes: { a: 'text', b: 'int8' } });
is<readonly string[] | undefined>()(table.columns.a?.labels);
is<Table>()(await fromArrow(ctx, await toArrow(table)));
await writeTable('a.parquet', { a: f16, b: { values: f16 } });
for await (const chunk of readChunks<Table>(ctx, 'a.parquet')) is<number>()(chunk.rows);
// @ts-expect-error: no such dtype
await readTable(ctx, 'a.csv', { dtypes: { a: 'string' } });
