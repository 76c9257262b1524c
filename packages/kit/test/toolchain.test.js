import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { detectToolchain } from '../dist/native-build/toolchain.js';

/** The architectures that a build would use, with a script that answers as the nvcc of CUDA 13 does. */
function architecturesFor(wanted) {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const script =
    '#!/bin/sh\n[ "$1" = --version ] && echo "release 13.0, V13.0.88" || echo sm_75 sm_90 sm_100\n';
  writeFileSync(join(folder, 'nvcc'), script, { mode: 0o755 });
  vi.stubEnv('WARPDOCK_CUDA', 'on');
  vi.stubEnv('CUDACXX', join(folder, 'nvcc'));
  vi.stubEnv('CUDAARCHS', wanted);
  return detectToolchain().cuda.architectures;
}

test('CUDAARCHS takes what nvcc knows', () => {
  expect(architecturesFor('75-real;90a')).toEqual(['75-real', '90a']);
});

test.each([
  ['70', /got "70"\. That is older.*CUDA 12.*device: 'cpu'/],
  ['91', /some of 75, 90, 100.*got "91"\.$/],
  ['ampere', /got "ampere"\.$/],
])('CUDAARCHS=%s is refused, with a remedy only where it is too old', (wanted, message) => {
  expect(() => architecturesFor(wanted)).toThrow(
    expect.objectContaining({ code: 'ERR_ARGUMENT', message: expect.stringMatching(message) }),
  );
});
