// What a kernel with several outputs returns.
import type { BufferHandle } from '../context/buffer-handle.js';
import type { Argument, Layout } from './layout.js';

export type Buffers = Readonly<Record<string, BufferHandle>>;

export function outputsOf({ slots, firstOutput }: Layout, values: readonly Argument[]): Buffers {
  const outputs: Record<string, BufferHandle> = {};
  for (let index = firstOutput; index < slots.length; index++)
    outputs[slots[index]?.name as string] = values[index] as BufferHandle;
  return outputs;
}

/** Gives `buffers` the methods that dispose of the `owned` ones. */
export function disposable(buffers: Buffers, owned: readonly BufferHandle[]): Buffers {
  const dispose = (): void => {
    for (const buffer of owned) buffer.dispose();
  };
  return Object.defineProperties(buffers, {
    dispose: { value: dispose },
    [Symbol.dispose]: { value: dispose },
  });
}
