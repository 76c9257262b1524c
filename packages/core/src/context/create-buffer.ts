import { type ContextBinding, Storage } from '../buffer/storage.js';
import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkOptions } from '../errors/checks.js';
import { describeValue, mismatch } from '../errors/wording.js';
import type { ForeignRange } from '../interop/adopt.js';
import type { Queue } from '../queue/queue.js';
import { lengthOf, type Shape, toShape, toShapeOfLength } from '../shape/shape.js';
import { queueFromOptions, queueOf } from '../stream/stream.js';
import { bytesSource, type HostSource } from '../transfer/host-source.js';
import { flatten } from '../transfer/nested.js';
import { upload } from '../transfer/write.js';
import { allocate, allocateFilled, type BufferHandle, ownerOf } from './buffer-handle.js';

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
  return allocate('empty', binding, type, toShape('empty shape', shape, type), queue, shareable);
}

export function createFromValues(binding: ContextBinding, values: unknown, options: unknown): BufferHandle {
  const { runtime } = binding;
  runtime.assertImmediate('from');
  const { dtype, shape, stream } = checkOptions('from', options, ['dtype', 'shape', 'stream']);
  const wanted = dtype === undefined ? undefined : dtypeInfo(dtype, 'from dtype');
  const { source, type, shape: ownShape } = flatten('from', values, wanted);
  const checked = toShapeOfLength('from shape', shape ?? ownShape, type, source.length);
  return uploadNew('from', binding, type, checked, source, queueOf('from', runtime, stream));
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
  return uploadNew(
    'fromBytes',
    binding,
    type,
    checked,
    source,
    queueFromOptions('fromBytes', runtime, options),
  );
}

/** Makes a buffer on memory from outside the pool. That memory isn't counted in `memory().used`. */
export function wrapForeign(
  { context, runtime }: ContextBinding,
  { block, offset, type, shape, release }: ForeignRange,
): BufferHandle {
  const onRelease = release && runtime.foreign.releaseOnce(block, release);
  return ownerOf(new Storage(context, runtime, block, 0, onRelease), type, shape, lengthOf(shape), offset);
}

function uploadNew(
  subject: string,
  binding: ContextBinding,
  type: DTypeInfo,
  shape: Shape,
  source: HostSource,
  queue: Queue,
): BufferHandle {
  return allocateFilled(subject, binding, type, shape, queue, (buffer) =>
    upload(subject, buffer, source, queue),
  );
}
