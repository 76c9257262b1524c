// A project with a stranger's kernel package, and two broken ones.
import { cpSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { folder, jsonOf, outputOf, shell } from './support.js';

const CORE = fileURLToPath(new URL('../../core', import.meta.url));

function install(name, source) {
  const home = join(folder, 'node_modules', name);
  cpSync(join(CORE, 'test/fixtures/kernels/lib'), join(home, 'lib'), { recursive: true });
  const manifest = {
    name,
    version: '1.2.3',
    type: 'module',
    exports: {},
    warpdock: { kernels: './index.js' },
  };
  writeFileSync(join(home, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(home, 'index.js'), source);
  return home;
}

const exporting = (names) => `
  import { declareKernels } from ${JSON.stringify(join(CORE, 'test/fixtures/kernels/declare.js'))};
  export const { ${names} } = declareKernels(import.meta.url);`;

beforeAll(() => {
  install('strangers-kernels', exporting('split, reverse, plus'));
  install('throws', 'throw new Error("out of order");');
  truncateSync(join(install('truncated', exporting('plus')), 'lib/cpu.so'), 5000);
  const dependencies = { 'strangers-kernels': '*', throws: '*', truncated: '*', absent: '*' };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies }));
});

test('list shows it, and names the package that it skipped', () => {
  const { status, stdout, stderr } = shell('mkdir -p deep && cd deep && warpdock list');
  expect([status, stderr]).toEqual([0, expect.stringMatching(/skipped throws.*out of order/)]);
  expect(stdout).toMatch(/strangers-kernels 1\.2\.3\n(.*\n)* {2}split X/);
});

test('run takes its options as flags, and gives several outputs', () => {
  expect(outputOf('warpdock run split --help')).toMatch(/--at <integer> +\(required\)[\s\S]*head or tail/);
  expect(jsonOf("warpdock run split '[1,2,3]' --at 1")).toEqual({
    head: { dtype: 'int32', shape: [1], data: [1] },
    tail: { dtype: 'int32', shape: [2], data: [2, 3] },
  });
  expect(outputOf("warpdock run split '[1,2,3]' --at 2 -o head=h.csv -o tail=t.txt && cat t.txt h.csv")).toBe(
    '3\n1\n2\n',
  );
});

test.each([
  ["split '[1]'", /required option '--at/],
  ["split '[1]' --at -1", /an integer from 0/],
  ["split '[1]' --at 1 -o x.npy", /-o head=FILE or -o tail=FILE/],
  ['plus 1 2', /strangers-kernels:plus or truncated:plus/],
])('run %s is wrong usage', (words, message) => {
  expect(shell(`warpdock run ${words}`)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test('a name that two packages have can be qualified', () => {
  expect(outputOf('warpdock run strangers-kernels:plus 1 2')).toBe('3\n');
});

test("the project's own kernel wins over one of ours with its name", () => {
  const cwd = join(folder, 'shadowing');
  const home = install(
    'own-clip',
    `import { elementwise } from ${JSON.stringify(join(CORE, '../jit/dist/index.js'))};
    export const clip = elementwise((x) => x + 100);`,
  );
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: { [basename(home)]: '*' } }));
  expect(outputOf("warpdock run clip '[1]'", { cwd })).toBe('101\n');
  expect(outputOf('warpdock run @warpdock/kernels-math:clip 1 2 3', { cwd })).toBe('2\n');
  expect(shell('warpdock new matmul', { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/prefers yours/),
  });
  expect(shell('warpdock new split')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/already is a kernel/),
  });
});

test('bench measures it beside ours', () => {
  const { copyBandwidth, results } = jsonOf('warpdock bench split add --size 1000,2^12');
  expect(results.map(({ kernel, dtype, size, bytes }) => [kernel, dtype, size, bytes])).toEqual([
    ['split', 'int32', 1000, 8000],
    ['split', 'int32', 4096, 32768],
    ['add', 'float32', 1000, 12000],
    ['add', 'float32', 4096, 49152],
  ]);
  expect(results[0].share).toBeCloseTo(8 / results[0].microseconds / copyBandwidth, 9);
  expect(outputOf('warpdock bench zero --size 1e3 --dtype int8,bool')).toMatch(
    /zero +bool +1000 .*[█░]{16} \d+%/,
  );
});

test('doctor reports on every package, whatever the broken ones do', () => {
  const { status, stdout } = shell('warpdock doctor');
  expect(status).toBe(1);
  expect(stdout).toMatch(/Driver\n[\s\S]*Devices\n[\s\S]*✓ cpu: [\s\S]*Toolkit\n/);
  expect(stdout).toMatch(/✓ strangers-kernels 1\.2\.3: .*cpu; loads on/);
  expect(stdout).toMatch(/✗ throws: does not load\n.*out of order/);
  expect(stdout).toMatch(/✗ truncated.*\n.*Rebuild or reinstall/);
});
