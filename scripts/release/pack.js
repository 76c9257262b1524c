// Builds, packs and checks the release tarballs. It publishes nothing.
import { renameSync, rmSync } from 'node:fs';
import { packAll } from '../packages.js';
import { inRoot, reportingErrors } from '../support.js';
import { buildRelease, requireCuda } from './build.js';
import { checkContents, checkSizes } from './tarballs.js';

const RELEASE = inRoot('release');
// Tarballs that failed a check must not be taken for a release.
const UNCHECKED = inRoot('build/unchecked-release');

await reportingErrors(async () => {
  requireCuda();
  for (const folder of [RELEASE, UNCHECKED]) rmSync(folder, { recursive: true, force: true });
  await buildRelease();
  const packages = packAll(UNCHECKED);
  for (const packed of packages) checkContents(packed);
  // This is imported only now, since a fresh checkout has no built kit.
  const { checkLibraries } = await import('../../packages/kit/dist/release/libraries.js');
  console.log(checkLibraries(packages.map(({ folder }) => folder)).join('\n'));
  checkSizes(packages);
  renameSync(UNCHECKED, RELEASE);
  console.log(`The tarballs are in ${RELEASE}.`);
});
