// The checks on shared objects that are about to be released, ours and anyone else's.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The newest symbol versions that a release may need. docs/installing.md promises these. */
const FLOORS = { GLIBC: '2.34', GLIBCXX: '3.4.30', CXXABI: '1.3.13' };

const compareVersions = new Intl.Collator('en', { numeric: true }).compare;

function librariesOf(folder: string): string[] {
  const lib = join(folder, 'lib');
  const files = existsSync(lib) ? readdirSync(lib) : [];
  return files.filter((file) => /\.(so(\.\d+)*|node)$/.test(file)).map((file) => join(lib, file));
}

function inspect(path: string): { path: string; text: string } {
  const flags = ['--wide', '--section-headers', '--version-info', '--dynamic'];
  const { status, stdout } = spawnSync('readelf', [...flags, path], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
  if (status !== 0)
    throw new Error(`readelf could not read ${path}. It comes with \`apt install binutils\`.`);
  return { path, text: stdout };
}

/** Checks that the packages' libraries are stripped and load on the promised systems. Gives what they need. */
export function checkLibraries(folders: readonly string[]): string[] {
  const libraries = folders.flatMap(librariesOf).map(inspect);
  for (const { path, text } of libraries) {
    if (text.includes('.symtab')) throw new Error(`${path} is not stripped.`);
    const [, absolute] = /\((?:NEEDED|RPATH|RUNPATH)\).*[[:](\/[^:\]]*)/.exec(text) ?? [];
    if (absolute)
      throw new Error(
        `${path} looks for a library at ${absolute}, which its users won't have. Link it with warpdock_link_libraries.`,
      );
  }
  return Object.entries(FLOORS).map(([family, floor]) => {
    const pattern = new RegExp(`Name: ${family}_([\\d.]+)`, 'g');
    const [newest] = libraries
      .flatMap(({ path, text }) => [...text.matchAll(pattern)].map(([, version = '']) => ({ path, version })))
      .sort((a, b) => compareVersions(b.version, a.version));
    if (!newest) throw new Error(`No library names a version of ${family}, so its floor is unknown.`);
    if (compareVersions(newest.version, floor) <= 0) return `Needs ${family} ${newest.version} or later.`;
    throw new Error(
      `${newest.path} needs ${family} ${newest.version}, and releases promise ${floor}. Build on an older system, such as Debian 12.`,
    );
  });
}
