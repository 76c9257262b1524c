// Why a package's binaries can't run on this system, and what to do about it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { libraryFolder } from './library-folder.js';

const SUPPORTED = 'Warpdock runs on Linux with glibc, on x64 or arm64';
const IMAGE = 'such as node:22-bookworm';

/** Explains why Warpdock can't run on this operating system. It returns undefined on Linux. */
export function platformProblem(): string | undefined {
  switch (process.platform) {
    case 'linux':
      return undefined;
    case 'darwin':
      return `${SUPPORTED}, and this is macOS. Run it in a Linux container, ${IMAGE}, where it uses the CPU.`;
    case 'win32':
      return `${SUPPORTED}, and this is Windows. Run it under WSL 2, or in a Linux container, ${IMAGE}.`;
    default:
      return `${SUPPORTED}, and this is ${process.platform}. Run it in a Linux container or virtual machine.`;
  }
}

/** Ask only after a load has failed: the report is slow, and a build made on this very system may work. */
export function linuxProblem(): string | undefined {
  if (process.arch !== 'x64' && process.arch !== 'arm64')
    return `${SUPPORTED}, and this Node is for ${process.arch}. Use a Node and a machine of one of those kinds.`;
  const { header } = (process.report?.getReport() ?? {}) as { header?: { glibcVersionRuntime?: string } };
  if (!header || header.glibcVersionRuntime) return undefined;
  return (
    `${SUPPORTED}, and this system has another C library, as Alpine has musl. ` +
    `Run it in a Linux container that has glibc, ${IMAGE}.`
  );
}

/** `reason` holds the dynamic loader's words. */
export function oldLibraryProblem(packageName: string, reason: string): string | undefined {
  const [, prefix, missing, path] =
    /version `(GLIBC|GLIBCXX|CXXABI)_([\d.]+)' not found(?: \(required by (.+)\))?/.exec(reason) ?? [];
  if (!prefix) return undefined;
  const version = (path && latestVersionIn(path, prefix)) || missing;
  const need = prefix === 'GLIBC' ? `glibc ${version} or later` : `a libstdc++ with ${prefix}_${version}`;
  return (
    `${packageName} needs ${need}, and this system's is older. ` +
    `Use a newer Linux or a container, ${IMAGE}, or build the package on this system.`
  );
}

/** The loader names only the first version that it misses, and the binary may need a later one too. */
function latestVersionIn(path: string, prefix: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const versions = readFileSync(path, 'latin1').match(new RegExp(`(?<=\\0${prefix}_)[\\d.]+(?=\\0)`, 'g'));
  return versions?.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1);
}

/** Explains that a package has `file` only for the other processor. It returns undefined if that isn't the case. */
export function processorProblem(packageName: string, directory: string, file: string): string | undefined {
  const other = process.arch === 'x64' ? 'arm64' : 'x64';
  if (
    existsSync(join(libraryFolder(directory), file)) ||
    !existsSync(join(libraryFolder(directory, other), file))
  )
    return undefined;
  return (
    `This copy of ${packageName} has binaries for ${other}, and none for ${process.arch}. Install one that was ` +
    `packed with them, build it on this machine, or use a container for ${other}.`
  );
}
