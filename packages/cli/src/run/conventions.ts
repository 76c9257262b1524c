// Where one of Warpdock's own kernels and a file would mean different things by an axis. A declaration can't say that.
import type { Shape } from '@warpdock/core';
import type { KernelDescriptor } from '@warpdock/core/extend';
import { formatOfName } from '@warpdock/io';
import { UsageError } from '../failure.js';
import type { InputKind } from '../files/formats.js';
import { hasColumns } from '../files/read-flags.js';

export interface ShapedInput {
  readonly label: string;
  readonly kind: InputKind;
  readonly shape: Shape;
}

/** A user's kernel may have the same name as ours. */
function isOneOf(
  { module, declaration }: KernelDescriptor,
  folder: string,
  names: readonly string[],
): boolean {
  return module.includes(`/${folder}/dist/`) && names.includes(declaration.name);
}

/**
 * The axis for a kernel that slides a window, when the user gives none. Its own default is the last axis, which would mix
 * the colours of an image or the columns of a table.
 */
export function windowAxisFor(
  descriptor: KernelDescriptor,
  [x, weights]: readonly ShapedInput[],
): number | undefined {
  if (!x || !isOneOf(descriptor, 'kernels-signal', ['convolve', 'rolling'])) return undefined;
  const windowAxes = weights?.shape.length ?? 1;
  // Each channel is treated as a grey image would be.
  if (x.kind === 'media' && x.shape.length === 3) return Math.max(2 - windowAxes, 0);
  if (hasColumns(x.kind) && x.shape.length === 2 && windowAxes === 1)
    throw new UsageError(
      `${x.label} has rows and columns. Pass --axis 0 to go down each column, or --axis 1 to go along each row.`,
    );
  return undefined;
}

/** For a file that takes all the outputs. A table would put each eigenvalue beside a row, and its vector is a column. */
export function checkSharedFile(descriptor: KernelDescriptor, file: string): void {
  const holdsArrays = ['npz', 'safetensors'].includes(formatOfName(file) ?? '');
  if (holdsArrays || !isOneOf(descriptor, 'kernels-solve', ['eigh'])) return;
  throw new UsageError(
    "eigh's vectors are columns, so they don't make a table with its values. Use -o values=FILE and -o vectors=FILE, or -o FILE.npz.",
  );
}
