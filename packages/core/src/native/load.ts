import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { WarpdockError } from '../errors/error.js';
import { libraryFolder } from '../package/library-folder.js';
import type { Addon } from './addon.js';
import { errorFromFailure } from './failures.js';
import { endWait } from './waits.js';

/** Set by `loadAddon`, which runs before any Context exists. Importing core loads nothing. */
export let native: Addon;

export function loadAddon(): Addon {
  if (native) return native;
  const path = join(libraryFolder(fileURLToPath(new URL('../..', import.meta.url))), 'warpdock.node');
  let addon: Addon;
  try {
    addon = createRequire(import.meta.url)(path);
  } catch (cause) {
    const reason = (cause as Error).message.split('\n')[0];
    throw new WarpdockError(
      'ERR_UNSUPPORTED',
      `Core's addon did not load on ${process.platform} ${process.arch}: ${reason}. ` +
        'Warpdock needs Linux x64 with glibc; in a checkout, run `pnpm build`.',
      { cause },
    );
  }
  addon.connect(
    errorFromFailure,
    (ticket, reason, detail = '', card = 0) =>
      endWait(addon, ticket, reason === undefined ? undefined : errorFromFailure(reason, detail, card)),
    !isMainThread,
  );
  native = addon;
  return addon;
}
