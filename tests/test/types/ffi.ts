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
