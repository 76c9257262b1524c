import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { Home } from '../memory/storage.js';
import type { Queue } from '../stream/queue.js';
import { queueFromOptions, queueOf } from '../stream/stream.js';
import { bytesSource, convertedSource, type HostSource, naturalType } from '../transfer/host-source.js';
import { upload } from '../transfer/write.js';
import { allocate, type BufferHandle } from './buffer-handle.js';
import { type Shape, toShape, toShapeOfLength } from './shape.js';

export function createEmpty(home: Home, dtype: unknown, shape: unknown, options: unknown): BufferHandle {
  const { runtime } = home;
  runtime.assertUsable('empty');
  const type = dtypeInfo(dtype, 'empty dtype');
  const { stream, shareable = false } = checkOptions('empty', options, ['stream', 'shareable']);
  if (typeof shareable !== 'boolean') {
    throw mismatch('ERR_ARGUMENT', 'empty shareable', 'true or false', describeValue(shareable));
  }
  const queue = queueOf('empty', runtime, stream);
  return allocate(home, type, toShape('empty shape', shape, type), queue, shareable);
}

export function createFromValues(home: Home, values: unknown, options: unknown): BufferHandle {
  const { runtime } = home;
  runtime.assertImmediate('from');
  const { dtype, shape, stream } = checkOptions('from', options, ['dtype', 'shape', 'stream']);
  const type = dtype === undefined ? naturalType('from', values) : dtypeInfo(dtype, 'from dtype');
  const source = convertedSource('from', values, type);
  const checked = toShapeOfLength('from shape', shape ?? source.length, type, source.length);
  return uploadNew(home, type, checked, source, queueOf('from', runtime, stream));
}

export function createFromBytes(
  home: Home,
  bytes: unknown,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): BufferHandle {
  const { runtime } = home;
  runtime.assertImmediate('fromBytes');
  const type = dtypeInfo(dtype, 'fromBytes dtype');
  const source = bytesSource('fromBytes', bytes);
  const length = source.length / type.size;
  if (!Number.isInteger(length)) {
    const expected = `a multiple of ${type.size} bytes for ${type.name}`;
    throw mismatch('ERR_SHAPE', 'fromBytes', expected, String(source.length));
  }
  const checked = toShapeOfLength('fromBytes shape', shape ?? length, type, length);
  return uploadNew(home, type, checked, source, queueFromOptions('fromBytes', runtime, options));
}

function uploadNew(
  home: Home,
  type: DTypeInfo,
  shape: Shape,
  source: HostSource,
  queue: Queue,
): BufferHandle {
  const buffer = allocate(home, type, shape, queue);
  try {
    upload(buffer, source, queue);
    return buffer;
  } catch (error) {
    buffer.dispose();
    throw error;
  }
}
