import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { manifestOf, packAll } from './packages.js';
import { inRoot, run } from './support.js';

/**
 * Installs the built packages into a folder, behind the files that the root's `exports` and `bin` name.
 * @param {string} bundle
 */
export function bundleInto(bundle) {
  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(join(bundle, path)), { recursive: true });
    writeFileSync(join(bundle, path), `${text}\n`);
  };

  const packages = packAll(inRoot('build/tarballs'));
  write('package.json', JSON.stringify({ private: true, type: 'module' }));
  const flags = ['--prefix', bundle, '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'];
  run('npm', ['install', ...flags, ...packages.map(({ tarball }) => tarball)]);

  // An export can't point into node_modules, so each entry point gets a file that passes it on.
  for (const { name, exports = {} } of packages) {
    for (const subpath of Object.keys(exports).filter((key) => !key.endsWith('.json'))) {
      const specifier = posix.join(name, subpath);
      const path = specifier.replace('@warpdock/', 'exports/');
      for (const extension of ['js', 'd.ts']) write(`${path}.${extension}`, `export * from '${specifier}';`);
    }
  }
  write('warpdock.js', "#!/usr/bin/env node\nimport './node_modules/@warpdock/cli/bin/warpdock.js';");

  // The command finds kernels among its dependencies, and the user's project names none of these.
  const cli = 'node_modules/@warpdock/cli';
  const manifest = manifestOf(join(bundle, cli));
  const kernels = packages.filter(({ warpdock }) => warpdock).map(({ name, version }) => [name, version]);
  const dependencies = { ...Object.fromEntries(kernels), ...manifest.dependencies };
  write(`${cli}/package.json`, JSON.stringify({ ...manifest, dependencies }, null, 2));
}
