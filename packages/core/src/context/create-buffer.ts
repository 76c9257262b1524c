import { type ContextBinding, Storage } from '../buffer/storage.js';
import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { ForeignRange } from '../interop/adopt.js';
import type { Queue } from '../queue/queue.js';
import { lengthOf, type Shape, toShape, toShapeOfLength } from '../shape/shape.js';
import { queueFromOptions, queueOf } from '../stream/stream.js';
import { bytesSource, convertedSource, type HostSource, naturalType } from '../transfer/host-source.js';
import { upload } from '../transfer/write.js';
import { allocate, type BufferHandle, ownerOf } from './buffer-handle.js';

export function createEmpty(
  binding: ContextBinding,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): BufferHandle {
  const { runtime } = binding;
  runtime.assertUsable('empty');
  const type = dtypeInfo(dtype, 'empty dtype');
  const { stream, shareable = false } = checkOptions('empty', options, ['stream', 'shareable']);
  if (typeof shareable !== 'boolean') {
    throw mismatch('ERR_ARGUMENT', 'empty shareable', 'true or false', describeValue(shareable));
  }
  const queue = queueOf('empty', runtime, stream);
  return allocate(binding, type, toShape('empty shape', shape, type), queue, shareable);
}

export function createFromValues(binding: ContextBinding, values: unknown, options: unknown): BufferHandle {
  const { runtime } = binding;
  runtime.assertImmediate('from');
  const { dtype, shape, stream } = checkOptions('from', options, ['dtype', 'shape', 'stream']);
  const type = dtype === undefined ? naturalType('from', values) : dtypeInfo(dtype, 'from dtype');
  const source = convertedSource('from', values, type);
  const checked = toShapeOfLength('from shape', shape ?? source.length, type, source.length);
  return uploadNew(binding, type, checked, source, queueOf('from', runtime, stream));
}

export function createFromBytes(
  binding: ContextBinding,
  bytes: unknown,
  dtype: unknown,
  shape: unknown,
  options: unknown,
): BufferHandle {
  const { runtime } = binding;
  runtime.assertImmediate('fromBytes');
  const type = dtypeInfo(dtype, 'fromBytes dtype');
  const source = bytesSource('fromBytes', bytes);
  const length = source.length / type.size;
  if (!Number.isInteger(length)) {
    const expected = `a multiple of ${type.size} bytes for ${type.name}`;
    throw mismatch('ERR_SHAPE', 'fromBytes', expected, String(source.length));
  }
  const checked = toShapeOfLength('fromBytes shape', shape ?? length, type, length);
  return uploadNew(binding, type, checked, source, queueFromOptions('fromBytes', runtime, options));
}

/** The memory isn't the pool's, so it doesn't count as used. */
export function wrapForeign(
  { context, runtime }: ContextBinding,
  { block, offset, type, shape, release }: ForeignRange,
): BufferHandle {
  const onRelease = release && runtime.foreign.releaseOnce(block, release);
  return ownerOf(new Storage(context, runtime, block, 0, onRelease), type, shape, lengthOf(shape), offset);
}

function uploadNew(
  binding: ContextBinding,
  type: DTypeInfo,
  shape: Shape,
  source: HostSource,
  queue: Queue,
): BufferHandle {
  const buffer = allocate(binding, type, shape, queue);
  try {
    upload(buffer, source, queue);
    return buffer;
  } catch (error) {
    buffer.dispose();
    throw error;
  }
}
