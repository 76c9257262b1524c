// Builds what `npm install git+…` installs. In a checkout it does nothing.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { bundleInto } from './bundle.js';
import { listsCards } from './cards.js';
import { setUp } from './set-up.js';
import { inRoot, pnpm } from './support.js';

const BUNDLE = inRoot('bundle');
// npm prepares a git dependency in a temporary clone that it names so.
const isGitDependency = /^git-clone-?\w{6,8}$/.test(basename(inRoot('')));

/** Elsewhere only the TypeScript is built, so that imports and types work, and opening a context says what is wrong. */
function canRunKernels() {
  const { header } = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  return (
    process.platform === 'linux' && ['x64', 'arm64'].includes(process.arch) && !!header.glibcVersionRuntime
  );
}

// npm runs this script twice, and the pnpm install below runs it again: the folder marks the first run.
if (isGitDependency && !existsSync(BUNDLE)) {
  mkdirSync(BUNDLE);
  // npm has filled it in its own layout.
  rmSync(inRoot('node_modules'), { recursive: true, force: true });
  const isNative = canRunKernels();
  if (isNative) setUp();
  else pnpm(['install', '--frozen-lockfile', '--prefer-offline', '--config.confirmModulesPurge=false']);
  // With no card in sight, as in `docker build`, the build would be for sm_75 alone, and npm hides its notice
  // of that. Data-centre cards and the others need different code, and the PTX serves all later cards.
  if (!listsCards()) process.env.CUDAARCHS ||= '75-real;80-real;86;90-real';
  const task = isNative ? 'build' : 'build:ts';
  pnpm(['exec', 'turbo', 'run', task, '--filter=./packages/*', '--output-logs=errors-only']);
  bundleInto(BUNDLE);
}
