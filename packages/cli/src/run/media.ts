// The dtype of an image or a recording is its format's choice and not the user's, so the command converts it where it must.
import type { DeviceBuffer, DType } from '@warpdock/core';
import type { KernelDescriptor } from '@warpdock/core/extend';
import { mayWrap } from './effects.js';

const FLOATS: readonly DType[] = ['float32', 'float64'];

/** The buffers that hold a 16-bit image as floats. */
const deep = new WeakSet<DeviceBuffer>();

export const isDeepImage = (buffer: DeviceBuffer): boolean => deep.has(buffer);

/** `lead` is the dtype that another input has given the call. If no float fits, the kernel reports the dtype. */
export function dtypeForMedia(
  descriptor: KernelDescriptor,
  stored: DType,
  allowed: readonly DType[],
  lead: DType | undefined,
): DType {
  if (lead && FLOATS.includes(lead)) return lead;
  const choices = mayWrap(descriptor, stored) ? FLOATS : [stored, ...FLOATS];
  return choices.find((dtype) => allowed.includes(dtype)) ?? stored;
}

/** Takes the place of `stored`. */
export async function asFloats(stored: DeviceBuffer, to: DType): Promise<DeviceBuffer> {
  if (stored.dtype === to) return stored;
  const { cast } = await import('@warpdock/kernels-math');
  const floats = cast(stored, { to }) as DeviceBuffer;
  if (stored.dtype === 'uint16') deep.add(floats);
  stored.dispose();
  return floats;
}
