import type { Context, DeviceBuffer } from '@warpdock/core';
import { openLibrary } from '@warpdock/ffi';
import { is } from './is.js';

declare const ctx: Context;

const library = openLibrary(ctx, 'library.so', {
  zero: {
    parameters: [
      { kind: 'device', name: 'data', dtype: 'float32', access: 'write', count: 'n' },
      { kind: 'length', name: 'n', type: 'int', of: 'data' },
      { kind: 'stream' },
    ],
    returns: 'status',
  },
  make: {
    parameters: [{ kind: 'out', name: 'data', dtype: 'int8', count: 4, free: 'core' }],
    returns: 'size_t',
  },
  alloc: {
    parameters: [{ kind: 'scalar', name: 'n', type: 'size_t' }],
    returns: { dtype: 'float32', count: 'n', free: 'core' },
  },
});

is<undefined>()(library.zero(library.alloc(4n), { stream: ctx.createStream() }));
is<DeviceBuffer<'int8'>>()(library.make().data);
is<bigint>()(library.make().result);

// @ts-expect-error
library.zero(ctx.empty('float64', 1));
// @ts-expect-error
library.zero(new Float32Array(1));
// @ts-expect-error
ctx.adopt(4096, 'int8', 1);

const PLAN = { name: 'Plan', type: 'int', free: 'destroy' } as const;
const planner = openLibrary(ctx, 'library.so', {
  plan: {
    parameters: [
      { kind: 'out', name: 'plan', handle: PLAN },
      { kind: 'string', name: 'kind', nullable: true },
    ],
    returns: { status: { 1: 'BAD' } },
  },
  other: { parameters: [], returns: { handle: { name: 'Other', free: 'never' } } },
  run: {
    parameters: [
      { kind: 'handle', name: 'plan', handle: PLAN },
      { kind: 'scalar', name: 'n', type: 'int' },
      { kind: 'host', name: 'offsets', dtype: 'int32', access: 'read', count: ({ n }) => n + 1 },
      { kind: 'null' },
      { kind: 'address', name: 'size', type: 'size_t', access: 'write' },
    ],
  },
});

is<bigint>()(planner.run(planner.plan(null), 1, new Int32Array(2)));
// @ts-expect-error: it is a handle of another type
planner.run(planner.other(), 1, new Int32Array(2));
