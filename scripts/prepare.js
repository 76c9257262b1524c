// Builds what `npm install git+…` installs. In a checkout it does nothing.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { bundleInto } from './bundle.js';
import { setUp } from './set-up.js';
import { inRoot, pnpm } from './support.js';

const BUNDLE = inRoot('bundle');
// npm prepares a git dependency in a temporary clone that it names so.
const isGitDependency = /^git-clone-?\w{6,8}$/.test(basename(inRoot('')));

// npm runs this script twice, and the pnpm install below runs it again: the folder marks the first run.
if (isGitDependency && !existsSync(BUNDLE)) {
  mkdirSync(BUNDLE);
  // npm has filled it in its own layout.
  rmSync(inRoot('node_modules'), { recursive: true, force: true });
  setUp();
  pnpm(['exec', 'turbo', 'run', 'build', '--filter=./packages/*', '--output-logs=errors-only']);
  bundleInto(BUNDLE);
}
