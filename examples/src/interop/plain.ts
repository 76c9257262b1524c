// The functions of plain.cu, declared once for all the examples.
import type { Context } from '@warpdock/core';
import { type Library, openLibrary } from '@warpdock/ffi';

const floats = <const Kind, const Access, const Count>(
  kind: Kind,
  name: string,
  access: Access,
  count: Count,
) => ({ kind, name, dtype: 'float32', access, count }) as const;
const n = { kind: 'scalar', name: 'n', type: 'size_t' } as const;
const lengthOf = (of: string) => ({ kind: 'length', name: 'n', type: 'size_t', of }) as const;
const MATRIX = [1024, 1024] as const;
const vector = { kind: 'out', name: 'vector', dtype: 'float32', count: 'n', free: 'core' } as const;

const DECLARATIONS = {
  device_alloc: { parameters: [n], returns: { dtype: 'float32', count: 'n', free: 'device_free' } },
  copy_in: {
    parameters: [
      floats('device', 'device', 'write', 'n'),
      floats('host', 'host', 'read', 'n'),
      lengthOf('host'),
    ],
    returns: 'status',
  },
  copy_out: {
    parameters: [
      floats('host', 'host', 'write', 'n'),
      floats('device', 'device', 'read', 'n'),
      lengthOf('host'),
    ],
    returns: 'status',
  },
  zero: {
    parameters: [
      floats('device', 'data', 'write', 'n'),
      { kind: 'length', name: 'n', type: 'int', of: 'data' },
      { kind: 'scalar', name: 'threads', type: 'int' },
    ],
    returns: 'status',
  },
  upload_matrix: {
    parameters: [{ kind: 'context' }, floats('host', 'host', 'read', MATRIX)],
    returns: { dtype: 'float32', count: MATRIX, free: 'core' },
  },
  upload_matrix_in_own_context: {
    parameters: [floats('host', 'host', 'read', MATRIX)],
    returns: { dtype: 'float32', count: MATRIX, free: 'core' },
  },
  make_vector: { parameters: [vector, n], returns: 'status' },
  make_vector_by_value: { parameters: [vector, n], returns: 'status' },
  cuda_sum: {
    parameters: [
      floats('host', 'a', 'read', 'n'),
      floats('host', 'b', 'read', 'n'),
      floats('host', 'c', 'write', 'n'),
      lengthOf('c'),
    ],
    returns: 'status',
  },
} as const;

export function openPlain(ctx: Context): Library<typeof DECLARATIONS> {
  return openLibrary(ctx, new URL('../../lib/plain.so', import.meta.url), DECLARATIONS);
}
