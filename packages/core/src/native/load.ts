import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { WarpdockError } from '../errors/error.js';
import { bundlerAdvice } from '../package/bundlers.js';
import { CORE, coreFolder } from '../package/core-folder.js';
import { libraryFolder } from '../package/library-folder.js';
import { linuxProblem, oldLibraryProblem, platformProblem, processorProblem } from '../package/system.js';
import type { Addon } from './addon.js';
import { errorFromFailure } from './failures.js';
import { endWait } from './waits.js';

const ADDON = 'warpdock.node';
const TRACED =
  " With Next.js's standalone output, list the packages' lib folders in `outputFileTracingIncludes`.";

/** Set by `loadAddon`, which runs before any Context exists. Importing core loads nothing. */
export let native: Addon;

export function loadAddon(): Addon {
  if (native) return native;
  const addon = requireAddon();
  addon.connect(
    errorFromFailure,
    (ticket, reason, detail = '', card = 0) =>
      endWait(addon, ticket, reason === undefined ? undefined : errorFromFailure(reason, detail, card)),
    !isMainThread,
  );
  native = addon;
  return addon;
}

function requireAddon(): Addon {
  const problem = platformProblem();
  if (problem) throw new WarpdockError('ERR_UNSUPPORTED', problem);
  const folder = coreFolder();
  if (!folder) throw new WarpdockError('ERR_UNSUPPORTED', describeBundled());
  const path = join(libraryFolder(folder), ADDON);
  try {
    return createRequire(import.meta.url)(path);
  } catch (cause) {
    throw new WarpdockError('ERR_UNSUPPORTED', explain(cause as NodeJS.ErrnoException, folder, path), {
      cause,
    });
  }
}

function explain({ code, message }: NodeJS.ErrnoException, folder: string, path: string): string {
  // webpack and Next.js keep a module's URL, but put a `require` of their own in the place of Node's.
  if (code === 'MODULE_NOT_FOUND' && existsSync(path)) return describeBundled();
  return (
    oldLibraryProblem(CORE, message) ??
    linuxProblem() ??
    processorProblem(CORE, folder, ADDON) ??
    `Core's addon did not load: ${message.split('\n')[0]}. Reinstall ${CORE}, or in a checkout, run \`pnpm build\`.${existsSync(path) ? '' : TRACED}`
  );
}

function describeBundled(): string {
  return `${CORE} is in a bundle, away from its addon. ${bundlerAdvice(import.meta.url)}`;
}
