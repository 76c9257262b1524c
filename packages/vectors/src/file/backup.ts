// Copies a store into a new file, which appears only once it is whole and on the disk.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, statSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { WarpdockError } from '@warpdock/core';
import { describeFailure, NO_FOLDER, Refusal } from './failures.js';
import type { StoreFile } from './store-file.js';
import { fileError, Thread } from './thread.js';

function checkTarget(target: string): void {
  if (!existsSync(dirname(target))) throw new Refusal(NO_FOLDER);
  // SQLite would take another store's side file for a part of the copy.
  for (const ending of ['', '-wal', '-journal'])
    if (lstatSync(target + ending, { throwIfNoEntry: false }))
      throw new Refusal(
        `${ending ? `its ${ending} file` : 'it'} exists already, and a backup replaces nothing. Remove that, or choose another name.`,
      );
}

async function sync(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** `inTurn` runs a task after the calls that were made before this one. */
export async function backUp(
  file: StoreFile,
  name: string,
  inTurn: (task: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const target = resolve(name);
  const partial = `${target}.${randomUUID().slice(0, 8)}.partial`;
  try {
    checkTarget(target);
    if (file.location === ':memory:') await inTurn(() => file.call('copyInto', [partial]));
    else {
      await inTurn(async () => file.assertInPlace());
      // Whoever may not read the store may not read its copy.
      await writeFile(partial, '', { flag: 'wx', mode: (statSync(file.realPath).mode & 0o666) | 0o200 });
      // A thread of its own leaves the store's free for writes.
      await using thread = new Thread(`${file.path} to ${name}`);
      await thread.call('open', [file.realPath, true, undefined]);
      await thread.call('copyInto', [partial]);
    }
    await sync(partial);
    checkTarget(target);
    await rename(partial, target);
    await sync(dirname(target));
  } catch (error) {
    for (const ending of ['', '-journal']) await rm(partial + ending).catch(() => {});
    throw error instanceof WarpdockError ? error : fileError(name, describeFailure(error));
  }
}
