import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf } from '../support.js';

/** The newest symbol versions that a release may need. docs/installing.md promises these. */
const FLOORS = { GLIBC: '2.34', GLIBCXX: '3.4.30', CXXABI: '1.3.13' };

const compareVersions = new Intl.Collator('en', { numeric: true }).compare;

/** @param {string} folder */
function librariesOf(folder) {
  const lib = join(folder, 'lib');
  const files = existsSync(lib) ? readdirSync(lib) : [];
  return files.filter((file) => /\.(so|node)$/.test(file)).map((file) => join(lib, file));
}

/** @param {string} path */
function inspect(path) {
  const text = outputOf('readelf', ['--wide', '--section-headers', '--version-info', path]);
  if (!text) throw new Error(`readelf could not read ${path}. It comes with \`apt install binutils\`.`);
  return { path, text };
}

/**
 * Checks that the shared objects are stripped and load on the promised systems, and prints what they need.
 * @param {import('../packages.js').Package[]} packages
 */
export function checkLibraries(packages) {
  const libraries = packages.flatMap(({ folder }) => librariesOf(folder)).map(inspect);
  const unstripped = libraries.find(({ text }) => text.includes('.symtab'));
  if (unstripped) throw new Error(`${unstripped.path} is not stripped.`);

  for (const [family, floor] of Object.entries(FLOORS)) {
    const pattern = new RegExp(`Name: ${family}_([\\d.]+)`, 'g');
    const [newest] = libraries
      .flatMap(({ path, text }) => [...text.matchAll(pattern)].map(([, version = '']) => ({ path, version })))
      .sort((a, b) => compareVersions(b.version, a.version));
    if (!newest) throw new Error(`No library names a version of ${family}, so its floor is unknown.`);
    if (compareVersions(newest.version, floor) > 0) {
      throw new Error(
        `${newest.path} needs ${family} ${newest.version}, and releases promise ${floor}. ` +
          'Build on an older system, such as Debian 12.',
      );
    }
    console.log(`Needs ${family} ${newest.version} or later.`);
  }
}
