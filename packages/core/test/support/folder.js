import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A new folder, which is removed when the current test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
