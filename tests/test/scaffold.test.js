// A stranger's package, made by `warpdock new` from the packed tarballs alone.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { has, inRoot, outputOf, packInto } from './support.js';

describe.skipIf(!has('pnpm') || !has('npm'))('a scaffolded package', { timeout: 600_000 }, () => {
  let folder;
  let cwd;
  const npm = (args, env) => outputOf('npm', args, { cwd, env });
  const warpdock = (...args) =>
    outputOf(process.execPath, [inRoot('packages/cli/bin/warpdock.js'), ...args], { cwd });

  beforeAll(() => {
    cwd = folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
    const tarballs = packInto(folder);
    warpdock('new', 'softmax');
    cwd = join(folder, 'softmax');
    npm(['install', '--save-dev', '--prefer-offline', '--ignore-scripts', '--no-audit', ...tarballs]);
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('builds and passes its tests untouched, and the command finds it', () => {
    expect(npm(['run', 'build'])).toMatch(/Built warpdock-softmax with(out)? CUDA/);
    expect(npm(['test'], { NO_COLOR: '1' })).toMatch(/1 passed/);
    expect(warpdock('list')).toMatch(/softmax X +Squares/);
    expect(npm(['exec', '--no', '--', 'warpdock', 'run', 'softmax', '[3]'])).toBe('9\n');
    expect(JSON.parse(warpdock('bench', 'softmax', '--size', '1000', '--json')).results).toHaveLength(1);
  });

  test("becomes the guide's row softmax", () => {
    const blocks = [
      ...readFileSync(inRoot('docs/kernel-authors.md'), 'utf8').matchAll(
        /^```\w+ (src\/\S+)\n([\s\S]*?)^```/gm,
      ),
    ];
    expect(blocks).toHaveLength(2);
    for (const [, file, source] of blocks) writeFileSync(join(cwd, file), source);
    npm(['run', 'build']);
    expect(warpdock('check')).toMatch(/^✓ warpdock-softmax/);
    expect(warpdock('run', 'softmax', '[[0,0],[1,2]]')).toMatch(/^0\.5,0\.5\n0\.26894\d*,0\.73105\d*\n$/);
    // The command's own core reads and writes the files, and the package has another copy.
    writeFileSync(join(cwd, 'in.csv'), 'a,b\n3,3\n');
    warpdock('run', 'softmax', 'in.csv', '--dtype', 'float32', '-o', 'out.parquet');
    expect(warpdock('run', 'softmax', 'out.parquet')).toBe('0.5,0.5\n');
  });
});
