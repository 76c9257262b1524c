// Compiles for a caller that can't wait for a promise, by waiting for a process that can.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deserialize } from 'node:v8';
import { type ErrorCode, WarpdockError } from '@warpdock/core';
import type { Compiled } from './compile.js';
import type { Request } from './request.js';

export type Answer = Compiled | { readonly code: ErrorCode; readonly message: string };

export function compileBlocking(request: Request): Compiled {
  const script = childPath();
  // Preloaded modules could print, and standard output carries the answer.
  const env = { ...process.env, NODE_OPTIONS: '' };
  const answer: Answer = deserialize(
    execFileSync(process.execPath, [script], { input: JSON.stringify(request), env, maxBuffer: 2 ** 30 }),
  );
  if ('code' in answer) throw new WarpdockError(answer.code, answer.message);
  return answer;
}

/** Beside a bundle, a file of that name would be somebody else's. */
function childPath(): string {
  const url: string | undefined = import.meta.url;
  const path = url?.endsWith('/compile/blocking.js') && join(fileURLToPath(url), '../child.js');
  if (path && existsSync(path)) return path;
  throw new WarpdockError(
    'ERR_UNSUPPORTED',
    '@warpdock/module is in a bundle, away from the script that compiles templates. Leave it out: with esbuild, add ' +
      '`--external:@warpdock/*`, or `--external:warpdock` for the git install.',
  );
}
