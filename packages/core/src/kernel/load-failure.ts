// The loader says to rebuild a package that doesn't load, which is no help if a bundler or the system is the cause.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KernelDescriptor } from '../declaration/descriptor.js';
import { WarpdockError } from '../errors/error.js';
import { bundlerAdvice } from '../package/bundlers.js';
import { packageFolderOf } from '../package/find-package.js';
import { libraryFolder } from '../package/library-folder.js';
import { dependenciesOf, manifestOf } from '../package/manifest.js';
import { oldLibraryProblem, processorProblem } from '../package/system.js';

/** Gives any other error back as it is. */
export function explainLoadFailure(error: unknown, descriptor: KernelDescriptor): unknown {
  if (!(error instanceof WarpdockError) || error.code !== 'ERR_KERNEL_LOAD') return error;
  const message = explain(error.message, descriptor);
  return message ? new WarpdockError(error.code, message, { cause: error }) : error;
}

function explain(reason: string, { module, declaration }: KernelDescriptor): string | undefined {
  const folder = packageFolderOf(module);
  if (!folder) return undefined;
  const { name = folder, warpdock } = manifestOf(folder);
  const problem = oldLibraryProblem(name, reason) ?? processorProblem(name, folder, 'cpu.so');
  if (problem || wasBuiltWith(folder, declaration)) return problem;

  const [home] = dependenciesOf(folder).find(([, candidate]) => wasBuiltWith(candidate, declaration)) ?? [];
  if (home)
    return `${declaration.name} is in a bundle, away from the binaries of ${home}. ${bundlerAdvice(module)}`;
  if (warpdock !== undefined || existsSync(join(libraryFolder(folder), 'cpu.so'))) return undefined;
  return `${reason} Or ${declaration.name} is in a bundle, and its own package must be external too. ${bundlerAdvice(module)}`;
}

/** Whether this package's build has the kernel. The summaries are compared too, since two packages may use one name. */
function wasBuiltWith(folder: string, { name, summary }: KernelDescriptor['declaration']): boolean {
  try {
    const built: { name: string; summary: string }[] = JSON.parse(
      readFileSync(join(folder, 'lib/kernels.json'), 'utf8'),
    );
    return built.some((kernel) => kernel.name === name && kernel.summary === summary);
  } catch {
    return false;
  }
}
