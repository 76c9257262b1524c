import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { WarpdockError } from '@warpdock/core';

/** The URL of a module in dist, from which the package's lib folder is found. */
export function homeUrl(): string {
  const url: string | undefined = import.meta.url;
  if (url?.endsWith('/dist/home.js') && existsSync(fileURLToPath(url))) return url;
  throw new WarpdockError(
    'ERR_KERNEL_LOAD',
    '@warpdock/jit is in a bundle, away from its lib folder. Leave it out: with esbuild, add ' +
      '`--external:@warpdock/*`, or `--external:warpdock` for the git install.',
  );
}
