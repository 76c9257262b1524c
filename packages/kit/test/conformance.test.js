import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assertConforms, checkPackage } from '@warpdock/kit';
import { expect, test } from 'vitest';
import { adviceOnUlps } from '../dist/conformance/compare.js';
import { temporaryFolder } from './support.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A package of its own for some of the fixture's kernels. */
function packageOf(names, dtypes = ['int32']) {
  const folder = temporaryFolder();
  for (const part of ['package.json', 'declare.js', 'lib'])
    cpSync(here(`fixtures/broken/${part}`), join(folder, part), { recursive: true });
  symlinkSync(here('../node_modules'), join(folder, 'node_modules'));
  const exports = names.map(
    (name) => `export const ${name} = declare(import.meta.url, '${name}', ${JSON.stringify(dtypes)});`,
  );
  writeFileSync(join(folder, 'index.js'), ["import { declare } from './declare.js';", ...exports].join('\n'));
  return folder;
}

test('a sound package passes', async () => {
  expect(await checkPackage(packageOf(['sound']))).toMatchObject({
    failures: [],
    cases: expect.toSatisfy((cases) => cases > 15),
  });
});

test.each([
  ['writesPastEnd', 'guard bytes', /past the end of out/],
  ['skipsTail', 'poisoned outputs', /never wrote out\[0\]/],
  ['assumesAlignment', 'view offsets', /SIGSEGV|MISALIGNED/],
  ['modifiesInput', 'inputs unchanged', /the input x/],
  ['miscounts', 'reference', /out\[40\] is .* There x is -?\d+\./],
])('%s is caught by "%s", on each device', async (kernel, check, problem) => {
  const { devices, failures } = await checkPackage(packageOf([kernel]));
  expect(failures).toMatchObject(
    devices.map((device) => ({ kernel, check, device, problem: expect.stringMatching(problem) })),
  );
});

test('ignoresStream is caught by "busy stream", on a card', async ({ skip }) => {
  const { devices, failures } = await checkPackage(packageOf(['ignoresStream']));
  skip(devices.length === 1, 'the CPU has no stream to ignore');
  expect(failures).toContainEqual(expect.objectContaining({ check: 'busy stream', device: devices[0] }));
});

test.each([
  [1 + 3 * 2 ** -23, /3 ulps apart.*`ulps` allows 1/],
  [2, /^$/],
])('the result %d for 1 gets advice on ulps only if rounding could explain it', (actual, advice) => {
  expect(adviceOnUlps('float32', actual, 1, { ulps: 1 })).toMatch(advice);
});

test('a stale signature is caught by "loading"', async () => {
  const { failures } = await checkPackage(packageOf(['sound'], ['int32', 'int8']));
  expect(failures[0]).toMatchObject({ check: 'loading', problem: expect.stringMatching(/stale.*signature/) });
});

test('further symbols are caught by "exported symbols"', async () => {
  const folder = packageOf(['sound']);
  cpSync(here('../../core/lib/warpdock.node'), join(folder, 'lib/cpu.so'));
  const { failures } = await checkPackage(folder, { device: 'cpu' });
  expect(failures[0]).toMatchObject({
    check: 'exported symbols',
    problem: expect.stringMatching(/alone, got \d+/),
  });
});

test('a crash hides no later kernel, and each failure shows its smallest case', async () => {
  const message =
    /assumesAlignment on cpu.*\n.*\n.*x is a view at offset 1[\s\S]*skipsTail on cpu.*\n +const x = ctx\.from\(\[-?\d+\], .*\n +skipsTail\(x\);/;
  await expect(
    assertConforms(packageOf(['assumesAlignment', 'skipsTail']), { device: 'cpu' }),
  ).rejects.toThrow(message);
});
