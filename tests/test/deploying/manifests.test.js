import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { subset } from 'semver';
import { describe, expect, test } from 'vitest';
import { manifestOf, publicPackages } from '../../../scripts/packages.js';

function resolveFrom(folder, name) {
  const path = join(folder, 'node_modules', name);
  if (existsSync(path)) return realpathSync(path);
  return folder === dirname(folder) ? undefined : resolveFrom(dirname(folder), name);
}

/** The manifests of all that the fields lead to, at any depth, by folder. */
function closureOf(folder, fields, found = new Map()) {
  const manifest = manifestOf(folder);
  found.set(folder, manifest);
  for (const name of fields.flatMap((field) => Object.keys(manifest[field] ?? {}))) {
    // An optional peer limits only those who choose to install it.
    const next = !manifest.peerDependenciesMeta?.[name]?.optional && resolveFrom(folder, name);
    if (next && !found.has(next)) closureOf(next, fields, found);
  }
  return found;
}

/** The packages that the built code imports, or names to `require`. */
function importsOf(folder) {
  const files = readdirSync(join(folder, 'dist'), { recursive: true })
    .filter((file) => file.endsWith('.js'))
    .map((file) => join(folder, 'dist', file));
  const options = {
    bundle: true,
    external: ['*'],
    format: 'esm',
    metafile: true,
    outdir: 'unused',
    write: false,
  };
  const { outputs } = buildSync({ ...options, entryPoints: files }).metafile;
  const imported = Object.values(outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const required = files.flatMap((file) =>
    [
      ...readFileSync(file, 'utf8').matchAll(
        /(?:installedPackage\([^)]*\)\.load|createRequire\(import\.meta\.url\)(?:\.resolve)?)\('([^']+)'/g,
      ),
    ].map(([, path]) => path),
  );
  const paths = [...imported, ...required].filter((path) => !path.startsWith('.') && !isBuiltin(path));
  return [...new Set(paths.map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]))];
}

/** Whether the package's type declarations import it, so that a user's compiler needs it. */
function isInDeclarations(folder, name) {
  return readdirSync(join(folder, 'dist'), { recursive: true })
    .filter((file) => file.endsWith('.d.ts'))
    .some((file) => readFileSync(join(folder, 'dist', file), 'utf8').includes(` from '${name}';`));
}

describe.each(publicPackages().map((found) => [found.name, found]))('%s', (name, found) => {
  const { folder, engines, dependencies, optionalDependencies, peerDependencies } = found;

  test('accepts only versions of Node that all of its dependencies accept', () => {
    const all = closureOf(folder, ['dependencies', 'optionalDependencies', 'peerDependencies']);
    const stricter = [...all.values()].filter((other) => !subset(engines.node, other.engines?.node ?? '*'));
    expect(stricter.map((other) => `${other.name} ${other.engines.node}`)).toEqual([]);
  });

  test('needs nothing that npm refuses to install on some system', () => {
    const all = [...closureOf(folder, ['dependencies']).values()];
    expect(all.filter(({ os, cpu, libc }) => os ?? cpu ?? libc).map((other) => other.name)).toEqual([]);
  });

  test('depends on exactly what it imports', () => {
    const declared = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });
    // The command finds its kernel packages through its manifest.
    const isFound = (other) => name === '@warpdock/cli' && other.startsWith('@warpdock/kernels-');
    const forTypes = declared.filter((other) => isInDeclarations(folder, other));
    const imports = [...new Set([...importsOf(folder), ...forTypes])].filter((other) => !isFound(other));
    expect(imports.sort()).toEqual(declared.filter((other) => !isFound(other)).sort());
  });
});
