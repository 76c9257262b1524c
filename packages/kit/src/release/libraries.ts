// The checks on shared objects that are about to be released, ours and anyone else's.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { libraryFolder } from '@warpdock/core/toolchain';
import { PROCESSORS, type Processor } from '../native-build/processors.js';
import { RHEL_8, RHEL_9, type System } from './systems.js';

interface Library {
  readonly path: string;
  /** What readelf says of it. */
  readonly text: string;
}

const ELF_MACHINES: Record<Processor, RegExp> = { x64: /Machine:.*X86-64/, arm64: /Machine:.*AArch64/ };

const compareVersions = new Intl.Collator('en', { numeric: true }).compare;

/** Checks that the packages' libraries are stripped and load on the system. Says what they need. */
export function checkLibraries(packages: readonly string[], system: System): string[] {
  const summaries = PROCESSORS.flatMap((processor) => {
    const libraries = packages.flatMap((folder) => librariesIn(libraryFolder(folder, processor)));
    if (libraries.length === 0) return [];
    for (const library of libraries) checkLibrary(library, processor, system);
    return [`On ${processor}, ${describeNeeds(libraries, system)}.`];
  });
  if (summaries.length === 0) throw new Error('No library was built, so there is nothing to release.');
  return summaries;
}

function librariesIn(folder: string): Library[] {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files.filter((file) => /\.(so(\.\d+)*|node)$/.test(file)).map((file) => inspect(join(folder, file)));
}

function inspect(path: string): Library {
  const flags = ['--wide', '--file-header', '--section-headers', '--version-info', '--dynamic'];
  const { status, stdout } = spawnSync('readelf', [...flags, path], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
  if (status !== 0)
    throw new Error(`readelf could not read ${path}. It comes with \`apt install binutils\`.`);
  return { path, text: stdout };
}

function checkLibrary(library: Library, processor: Processor, system: System): void {
  const { path, text } = library;
  if (!ELF_MACHINES[processor].test(text)) throw new Error(`${path} is not built for ${processor}.`);
  if (text.includes('.symtab')) throw new Error(`${path} is not stripped.`);
  const [, absolute] = /\((?:NEEDED|RPATH|RUNPATH)\).*[[:](\/[^:\]]*)/.exec(text) ?? [];
  if (absolute)
    throw new Error(
      `${path} looks for a library at ${absolute}, which its users won't have. Link it with warpdock_link_libraries.`,
    );
  const [family] = familiesTooNew([library], system);
  if (!family) return;
  const remedy =
    system === RHEL_8
      ? 'Check that WARPDOCK_RELEASE_COMPILERS holds version 2.28 of the sysroot.'
      : "Build on an older system, such as Debian 12, or set WARPDOCK_RELEASE_COMPILERS to conda-forge's compilers.";
  throw new Error(
    `${path} needs ${family} ${newestNeeded([library], family)}, and releases promise ` +
      `${system.versions[family]} (${system.name}). ${remedy}`,
  );
}

function describeNeeds(libraries: readonly Library[], promised: System): string {
  // The other families are absent where libstdc++ is linked in.
  if (!newestNeeded(libraries, 'GLIBC'))
    throw new Error('No library names a version of GLIBC, so its floor is unknown.');
  const needs = Object.keys(promised.versions).flatMap((family) => {
    const version = newestNeeded(libraries, family);
    return version ? [`${family} ${version}`] : [];
  });
  const oldest = [RHEL_8, RHEL_9].find((system) => familiesTooNew(libraries, system).length === 0);
  return `the libraries need ${needs.join(', ')}, so they ${oldest ? `load on ${oldest.name}` : `don't load on ${RHEL_9.name}`}`;
}

function familiesTooNew(libraries: readonly Library[], { versions }: System): string[] {
  return Object.entries(versions)
    .filter(([family, version]) => compareVersions(newestNeeded(libraries, family) ?? '0', version) > 0)
    .map(([family]) => family);
}

function newestNeeded(libraries: readonly Library[], family: string): string | undefined {
  const pattern = new RegExp(`Name: ${family}_([\\d.]+)`, 'g');
  return libraries
    .flatMap(({ text }) => [...text.matchAll(pattern)].map(([, version = '']) => version))
    .sort(compareVersions)
    .at(-1);
}
