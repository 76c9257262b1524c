// What every reader does with the options and with the buffer that it makes.
import { type DeviceBuffer, type DType, type Shape, WarpdockError } from '@warpdock/core';
import { describeShape, lengthOf, mismatch } from '@warpdock/core/extend';
import type { ReadArrayOptions } from './options.js';

export function checkStatedDtype(name: string, stated: DType, { dtype }: ReadArrayOptions): void {
  if (dtype === undefined || dtype === stated) return;
  throw mismatch(
    'ERR_DTYPE',
    name,
    dtype,
    `a file of ${stated}`,
    'Nothing is cast implicitly: convert it first.',
  );
}

/** The shape that was asked for, if it fits, else the file's own. */
export function finalShape(name: string, own: Shape, { shape }: ReadArrayOptions): Shape {
  if (shape === undefined) return own;
  const wanted = [shape].flat();
  const [length, wantedLength] = [lengthOf(own), lengthOf(wanted)];
  if (length === wantedLength) return wanted;
  throw new WarpdockError(
    'ERR_SHAPE',
    `${name}: the shape ${describeShape(wanted)} needs ${wantedLength} values, and the file holds ${length}.`,
  );
}

/** A read that fails leaves nothing behind. */
export async function filled(
  buffer: DeviceBuffer,
  fill: (buffer: DeviceBuffer) => Promise<void>,
): Promise<DeviceBuffer> {
  try {
    await fill(buffer);
    return buffer;
  } catch (error) {
    buffer.dispose();
    throw error;
  }
}
