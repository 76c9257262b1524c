// Runs in a package's folder, after tsc. Node takes about a millisecond to load a module, however short, so this moves all that
// the package's entry points import at once into dist/joined.js. Each of those modules keeps its file, which passes on its exports.
import { readdirSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';

const modules = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.d.ts'))
  .map((path) => path.slice(0, -'.ts'.length));

/** Another export, such as an adapter for a library, may need what the user hasn't installed. */
const entryPoints = ['dist/index.js', 'dist/extend.js'].map((path) => resolve(path));

await build({
  input: Object.fromEntries(modules.map((name) => [name, `dist/${name}.js`])),
  platform: 'neutral',
  external: (specifier) =>
    !specifier.startsWith('.') && !isAbsolute(specifier) && !specifier.startsWith('dist/'),
  treeshake: false,
  output: {
    dir: 'dist',
    chunkFileNames: '[name].js',
    minifyInternalExports: false,
    codeSplitting: { groups: [{ name: 'joined', test: (id) => entryPoints.includes(id) }] },
  },
});
