import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where this copy of core is installed. Undefined in a bundle, whose URL is another file's, or missing, or stale. */
export function coreFolder(): string | undefined {
  const url: string | undefined = import.meta.url;
  if (!url?.startsWith('file:') || !url.endsWith('/package/core-folder.js')) return undefined;
  const path = fileURLToPath(url);
  return existsSync(path) ? join(path, '../../..') : undefined;
}
