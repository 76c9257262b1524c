import { type ExportedKernel, type KernelPackage, loadKernelPackage } from '@warpdock/core/extend';
import { distance } from 'fastest-levenshtein';
import { manifestOf } from './discovery/folders.js';
import { discoverPackages, isBuiltIn } from './discovery/packages.js';
import { UsageError, warn } from './failure.js';

export interface Catalogue {
  readonly packages: readonly KernelPackage[];
  /** One broken package doesn't stop the others. */
  readonly broken: readonly { readonly name: string; readonly reason: string }[];
}

type Found = readonly (readonly [name: string, folder: string])[];

export async function loadCatalogue(): Promise<Catalogue> {
  return catalogueOf(await discoverPackages());
}

/** Loading the built-in packages that are written in TypeScript takes longer than most runs, so they come only if needed. */
export async function loadKernel(name: string): Promise<ExportedKernel> {
  const all = await discoverPackages();
  const quick = await catalogueOf(all.filter(([owner, folder]) => !isBuiltIn(owner) || !needsJit(folder)));
  const isThere = entriesOf(quick).some((entry) => isNamed(entry, name));
  return findKernel(isThere ? quick : await catalogueOf(all), name);
}

const needsJit = (folder: string): boolean => '@warpdock/jit' in (manifestOf(folder).peerDependencies ?? {});

async function catalogueOf(folders: Found): Promise<Catalogue> {
  const results = await Promise.all(
    folders.map(([name, folder]) =>
      loadKernelPackage(folder).catch((error: Error) => ({ name, reason: error.message })),
    ),
  );
  return {
    packages: results.filter((result) => 'kernels' in result),
    broken: results.filter((result) => 'reason' in result),
  };
}

export function kernelsOf({ kernels, runTimeKernels = [] }: KernelPackage): ExportedKernel[] {
  return [...kernels, ...runTimeKernels];
}

export function warnOfBroken({ broken }: Catalogue): void {
  for (const { name, reason } of broken) warn(`skipped ${name}. ${reason}`);
}

interface Entry {
  readonly kernel: ExportedKernel;
  readonly bare: string;
  readonly owner: string;
  readonly qualified: string;
}

function entriesOf({ packages }: Catalogue): Entry[] {
  return packages.flatMap((owner) =>
    kernelsOf(owner).map((kernel) => {
      const bare = kernel.descriptor.declaration.name;
      return { kernel, bare, owner: owner.name, qualified: `${owner.name}:${bare}` };
    }),
  );
}

const isNamed = ({ bare, qualified }: Entry, name: string): boolean => name === bare || name === qualified;

/** `name` may be qualified, as PACKAGE:KERNEL. */
export function findKernel(catalogue: Catalogue, name: string): ExportedKernel {
  const all = entriesOf(catalogue);
  const matches = all.filter((entry) => isNamed(entry, name));
  const own = matches.filter(({ owner }) => !isBuiltIn(owner));
  const [match, ...others] = own.length > 0 ? own : matches;
  if (match && others.length === 0) return match.kernel;
  if (match) {
    const choices = [match, ...others].map(({ qualified }) => qualified).join(' or ');
    throw new UsageError(`Several packages have a kernel "${name}". Say ${choices}.`);
  }
  warnOfBroken(catalogue);
  const names = [...new Set(all.map(({ bare }) => bare))].sort();
  const distances = names.map((candidate) => distance(name.toLowerCase(), candidate.toLowerCase()));
  const nearest = names.filter((_, index) => distances[index] === Math.min(2, ...distances));
  const suggestion = nearest.length > 0 ? ` Did you mean ${nearest.slice(0, 3).join(' or ')}?` : '';
  throw new UsageError(
    `There is no kernel ${JSON.stringify(name)}.${suggestion} \`warpdock list\` shows them all.`,
  );
}
