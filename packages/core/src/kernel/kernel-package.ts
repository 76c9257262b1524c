import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeKernel, type KernelDescriptor } from '../declaration/descriptor.js';
import { WarpdockError } from '../errors/error.js';
import type { PackageInfo } from '../package/find-package.js';

/** A kernel for a caller that learns its arguments from the descriptor. */
export interface ExportedKernel {
  readonly descriptor: KernelDescriptor;
  call(...args: unknown[]): unknown;
}

export interface KernelPackage extends PackageInfo {
  readonly kernels: readonly ExportedKernel[];
}

/** Imports the module that a package's `warpdock.kernels` field names. No shared object is loaded. */
export async function loadKernelPackage(directory: string): Promise<KernelPackage> {
  try {
    const manifest = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
    const entry: unknown = manifest.warpdock?.kernels;
    if (typeof entry !== 'string') throw new Error('its package.json has no "warpdock": { "kernels": … }');
    const exported = new Set(Object.values(await import(pathToFileURL(resolve(directory, entry)).href)));
    const kernels = [...exported].flatMap((call) => {
      const descriptor = describeKernel(call);
      return descriptor ? [{ descriptor, call: call as ExportedKernel['call'] }] : [];
    });
    if (kernels.length === 0) throw new Error(`${entry} exports no kernel`);
    return { name: manifest.name ?? directory, version: manifest.version ?? '0.0.0', directory, kernels };
  } catch (cause) {
    const reason = String((cause as Error)?.message ?? cause).split('\n')[0];
    throw new WarpdockError('ERR_KERNEL_LOAD', `The kernels in ${directory} did not load: ${reason}`, {
      cause,
    });
  }
}
