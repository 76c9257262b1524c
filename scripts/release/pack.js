// node scripts/release/pack.js [--arm64]: builds, packs and checks the release tarballs. It publishes nothing.
import { renameSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { packAll } from '../packages.js';
import { inRoot, reportingErrors } from '../support.js';
import { buildRelease, requireCuda } from './build.js';
import { checkContents, checkSizes } from './tarballs.js';

const RELEASE = inRoot('release');
// Tarballs that failed a check must not be taken for a release.
const UNCHECKED = inRoot('build/unchecked-release');

await reportingErrors(async () => {
  const { arm64 = false } = parseArgs({ options: { arm64: { type: 'boolean' } } }).values;
  requireCuda();
  for (const folder of [RELEASE, UNCHECKED]) rmSync(folder, { recursive: true, force: true });
  const { system, builds, isCuda12 } = await buildRelease(arm64);
  const packages = packAll(UNCHECKED);
  // These are imported only now, since a fresh checkout has no built kit.
  const { libraryFolder } = await import('../../packages/core/dist/toolchain.js');
  const { checkLibraries } = await import('../../packages/kit/dist/release/libraries.js');
  const folders = {
    all: builds.map(({ processor }) => libraryFolder('.', processor)),
    cuda: libraryFolder('.'),
  };
  for (const packed of packages) checkContents(packed, folders);
  console.log(
    checkLibraries(
      packages.map(({ folder }) => folder),
      system,
    ).join('\n'),
  );
  checkSizes(packages, isCuda12);
  renameSync(UNCHECKED, RELEASE);
  console.log(`The tarballs are in ${RELEASE}.`);
});
