// A small use of each package, from which the tests put programs together.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRoot } from '../support.js';

export { STAND_INS } from '../../../packages/nccl/test/support.js';

/** The name, the import, the body of an async function of `ctx`, and what that gives. */
const USES = {
  core: ['@warpdock/core', 'devices', 'return devices().at(-1).id;', 'cpu'],
  sum: [
    '@warpdock/kernels-sum',
    'add',
    'return add(ctx.from(Float32Array.of(1, 2)), 10).toArray();',
    [11, 12],
  ],
  stranger: ['strangers-kernels', 'fill', "return fill(ctx.empty('int8', 2), 7).toArray();", [7, 7]],
  jit: [
    '@warpdock/jit',
    'elementwise',
    'return elementwise((x) => Math.sqrt(x) + 1)(ctx.from(Float32Array.of(4, 9))).toArray();',
    [3, 4],
  ],
  signal: [
    '@warpdock/kernels-signal',
    'rfft',
    'return rfft(ctx.from(Float32Array.of(1, 2, 3, 4))).subarray(1, 2).toArray();',
    [[-2, 2]],
  ],
  solve: [
    '@warpdock/kernels-solve',
    'solve',
    'return solve(ctx.from(Float32Array.of(2, 1, 1, 1), { shape: [2, 2] }), ctx.from(Float32Array.of(4, 3))).toArray();',
    [1, 2],
  ],
  csv: ['@warpdock/io', 'readTable', "return (await readTable(ctx, 'x.csv')).columns.x.values.length;", 2],
  npz: [
    '@warpdock/io',
    'readArray, writeArray',
    "await writeArray('x.npz', ctx.from(Float32Array.of(5, 6))); return (await readArray(ctx, 'x.npz')).toArray();",
    [5, 6],
  ],
  ffi: [
    '@warpdock/ffi',
    'openLibrary',
    `const abs = { parameters: [{ kind: 'scalar', name: 'value', type: 'int' }], returns: 'int' };
    return openLibrary(ctx, 'libc.so.6', { abs }).abs(-7);`,
    7,
  ],
  query: [
    '@warpdock/query',
    'from, sum',
    "return from(ctx, 'x.csv').filter((f) => f.x > 1).aggregate({ x: sum('x') }).toRecords();",
    [{ x: 2 }],
  ],
  vectors: [
    '@warpdock/vectors',
    'openStore',
    `const store = await openStore(ctx, ':memory:', { dimension: 2, metric: 'dot' });
    await store.upsert([{ id: 'a', vector: [1, 2], metadata: { n: 1 } }]);
    const [{ score }] = await store.search([3, 4], { filter: { n: 1 } });
    await store.close();
    return score;`,
    11,
  ],
  // It needs nvcc and the stand-in driver. An instance of a template is compiled by a script of the package.
  module: [
    '@warpdock/module',
    'openModule',
    `const card = createContext({ device: 'cuda' });
    const module = await openModule(card, { source: 'template <int N> __global__ void set(int* x) { *x = N; }' });
    module.kernel('set<2>')(card.empty('int32', 1), { grid: 1, block: 1 });
    return 'launched';`,
    'launched',
  ],
  nccl: [
    '@warpdock/nccl',
    'joinGroup',
    `const group = await joinGroup(createContext({ device: 'cuda' }), { idFile: 'group.id', rank: 0, size: 1 });
    const gathered = await group.allGather(group.context.from(Int8Array.of(3)));
    await group.dispose();
    return gathered.toArray();`,
    [[3]],
  ],
};

export const WITHOUT_NVCC = Object.keys(USES).filter((name) => name !== 'module');

export const resultsOf = (names) => Object.fromEntries(names.map((name) => [name, USES[name][3]]));

/** Defines `run`, which gives each use's result, or the message of its error. */
export function sourceOf(names, form = 'import') {
  const imports = [['@warpdock/core', 'createContext'], ...names.map((name) => USES[name])].map(
    ([from, what]) =>
      form === 'import' ? `import { ${what} } from '${from}';` : `const { ${what} } = require('${from}');`,
  );
  const uses = names.map((name) => `${name}: async (ctx) => { ${USES[name][2]} },`);
  return `${imports.join('\n')}
    async function run() {
      const results = {};
      for (const [name, use] of Object.entries({ ${uses.join('\n')} })) {
        try {
          results[name] = await use(createContext({ device: 'cpu' }));
        } catch (error) {
          results[name] = error.message;
        }
      }
      return results;
    }`;
}

export const programOf = (names, form) =>
  `${sourceOf(names, form)}\nrun().then((results) => console.log(JSON.stringify(results)));`;

/** Adds what the uses need beside our packages: a CSV file, and kernels-zero under a stranger's name. */
export function furnish(project) {
  writeFileSync(join(project, 'x.csv'), 'x\n1\n2\n');

  const home = join(project, 'node_modules/strangers-kernels');
  mkdirSync(home, { recursive: true });
  for (const part of ['dist', 'lib'])
    cpSync(inRoot(`packages/kernels-zero/${part}`), join(home, part), { recursive: true });
  const entry = './dist/index.js';
  const manifest = {
    name: 'strangers-kernels',
    type: 'module',
    exports: entry,
    warpdock: { kernels: entry },
  };
  writeFileSync(join(home, 'package.json'), JSON.stringify(manifest));
  const dependencies = { '@warpdock/core': '*', '@warpdock/kernels-sum': '*', 'strangers-kernels': '*' };
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name: 'app', private: true, dependencies }));
}
