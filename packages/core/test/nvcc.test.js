import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findNvcc } from '../dist/toolchain.js';

test.each([
  ['a program', { 'bin/nvcc': null }, 'bin/nvcc'],
  ['a link into a toolkit', { 'bin/nvcc': '../cuda/nvcc', 'cuda/nvcc': null }, 'cuda/nvcc'],
  ['a link to ccache', { 'bin/nvcc': 'ccache', 'bin/ccache': null }, 'bin/nvcc'],
  [
    'a link to a toolkit by way of another name',
    { 'bin/nvcc': '../etc/chosen', 'etc/chosen': '../cuda/nvcc', 'cuda/nvcc': null },
    'cuda/nvcc',
  ],
  ['a folder, before a program', { 'bin/nvcc/file': null, 'later/nvcc': null }, 'later/nvcc'],
  ['a broken link', { 'bin/nvcc': 'absent' }, undefined],
])('when the nvcc on the PATH is %s, the right path is run', (_, files, expected) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'warpdock-')));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  for (const [name, target] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (target) symlinkSync(target, join(root, name));
    else writeFileSync(join(root, name), '', { mode: 0o755 });
  }
  vi.stubEnv('CUDACXX', '');
  vi.stubEnv('PATH', `${root}/bin:${root}/later`);
  expect(findNvcc()).toBe(expected && join(root, expected));
});
