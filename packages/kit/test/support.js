import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Puts shell scripts first on the PATH until the test ends, and gives their folder, which is named bin. */
export function scriptsOnPath(scripts) {
  const bin = join(temporaryFolder(), 'bin');
  mkdirSync(bin);
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('PATH', `${bin}${delimiter}${process.env.PATH}`);
  return bin;
}

/** Makes the build find a script that answers as nvcc does. */
export function pretendNvcc(version) {
  const nvcc = `[ "$1" = --version ] && echo "release, V${version}" || echo sm_75 sm_90 sm_100`;
  vi.stubEnv('CUDACXX', join(scriptsOnPath({ nvcc }), 'nvcc'));
  vi.stubEnv('WARPDOCK_CUDA', 'on');
}
