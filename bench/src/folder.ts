import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function temporaryFolder(): Disposable & { readonly path: string } {
  const path = mkdtempSync(join(tmpdir(), 'warpdock-'));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}
