// Compiles synchronously, for a caller that can't await. It runs the asynchronous compiler in a child process and
// blocks on it.
import { execFileSync } from 'node:child_process';
import { deserialize } from 'node:v8';
import { type ErrorCode, WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import type { Compiled } from './compile.js';
import type { Request } from './request.js';

export type Answer = Compiled | { readonly code: ErrorCode; readonly message: string };

export function compileBlocking(request: Request): Compiled {
  const script = installedPackage(import.meta.url, '@warpdock/module').pathOf('dist/compile/child.js');
  // Preloaded modules could print, and standard output carries the answer.
  const env = { ...process.env, NODE_OPTIONS: '' };
  const answer: Answer = deserialize(
    execFileSync(process.execPath, [script], { input: JSON.stringify(request), env, maxBuffer: 2 ** 30 }),
  );
  if ('code' in answer) throw new WarpdockError(answer.code, answer.message);
  return answer;
}
