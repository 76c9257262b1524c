// The examples for several ranks. Without a card their kernels run on the CPU, and the stand-in for NCCL moves the data.
import { execFile, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isReal, STAND_INS, sharingOneCard } from '../../packages/nccl/test/support.js';
import { inRoot, temporaryFolder } from './support.js';

const run = promisify(execFile);
const hasLauncher = (program) => isReal && spawnSync('which', [program]).status === 0;

/** Each gives what the ranks printed. Ranks that share a card need different values of NCCL_HOSTID. */
const LAUNCHERS = {
  async 'plain processes'(size, args, options) {
    const preload = isReal ? [] : ['--import', inRoot('tests/test/ranks/on-the-cpu.js')];
    const outputs = Array.from({ length: size }, (_, rank) => {
      const env = {
        ...options.env,
        ...(isReal ? sharingOneCard(rank) : STAND_INS),
        RANK: rank,
        WORLD_SIZE: size,
      };
      return run(process.execPath, [...preload, ...args], { ...options, env });
    });
    return (await Promise.all(outputs)).map(({ stdout }) => stdout).join('');
  },
  async torchrun(size, args, options) {
    const flags = [
      '--master-addr=127.0.0.1',
      '--master-port=29613',
      `--nproc-per-node=${size}`,
      '--no-python',
    ];
    const shell = ['sh', '-c', 'NCCL_HOSTID=rank-$RANK exec "$@"', 'sh'];
    return (await run('torchrun', [...flags, ...shell, process.execPath, ...args], options)).stdout;
  },
  async mpirun(size, args, options) {
    const flags = [
      '--allow-run-as-root',
      '--oversubscribe',
      '--mca',
      'oob_tcp_if_include',
      'lo',
      '-n',
      `${size}`,
    ];
    const shell = ['sh', '-c', 'NCCL_HOSTID=rank-$OMPI_COMM_WORLD_RANK exec "$@"', 'sh'];
    return (await run('mpirun', [...flags, ...shell, process.execPath, ...args], options)).stdout;
  },
};

/** `files` has each file's rows, by its name. */
function launch(launcher, size, example, args, files) {
  const cwd = temporaryFolder();
  for (const [name, rows] of Object.entries(files)) writeFileSync(join(cwd, name), `${rows.join('\n')}\n`);
  const env = { ...process.env, ...sharingOneCard(0) };
  const script = inRoot(`examples/dist/ranks/${example}.js`);
  return LAUNCHERS[launcher](size, [script, 'id', ...args, ...Object.keys(files)], {
    cwd,
    env,
    timeout: 100_000,
  });
}

function randomRows(count, dimension, seed) {
  const element = fc.noBias(fc.integer({ min: -500, max: 500 }));
  return fc.sample(fc.array(element, { minLength: dimension, maxLength: dimension }), {
    numRuns: count,
    seed,
  });
}

const inFiles = (rows, ends) =>
  Object.fromEntries(ends.map((end, at) => [`${at}.csv`, rows.slice(ends[at - 1] ?? 0, end)]));
const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);

describe.each([
  ['plain processes', 1],
  ['plain processes', 3],
  ...['torchrun', 'mpirun'].filter(hasLauncher).map((launcher) => [launcher, 2]),
])('%s with %i ranks', (launcher, size) => {
  test('the sharded search finds what a plain loop finds', async () => {
    const [rows, queries] = [randomRows(900, 12, 1), randomRows(20, 12, 2)];
    // Equal rows on two ranks tie, and the first file has fewer rows than are asked for.
    rows[800] = rows[1] = queries[0];
    const expected = queries.map((query) =>
      rows
        .map((row, index) => ({ index, merit: dot(row, query) / Math.sqrt(dot(row, row)) }))
        .sort((a, b) => b.merit - a.merit)
        .slice(0, 5)
        .map(({ index }) => index),
    );
    const files = { 'queries.csv': queries, ...inFiles(rows, [3, 400, 500, 900]) };
    expect(await launch(launcher, size, 'search', ['5'], files)).toBe(`${expected.join('\n')}\n`);
  });

  test("k-means ends where Lloyd's plain loop does", async () => {
    const points = randomRows(600, 3, 3).map((row, at) =>
      row.map((value, axis) => value + 900 * (at % 7 === axis)),
    );
    let [centres, clusters, steps] = [points.slice(0, 4), [], 0];
    for (let before; before !== JSON.stringify(clusters); steps++) {
      before = JSON.stringify(clusters);
      clusters = centres.map(() => []);
      for (const point of points) {
        const costs = centres.map((centre) => dot(centre, centre) - 2 * dot(centre, point));
        clusters[costs.indexOf(Math.min(...costs))].push(point);
      }
      centres = clusters.map((members) =>
        [0, 1, 2].map((axis) => members.reduce((total, point) => total + point[axis], 0) / members.length),
      );
    }
    const output = await launch(launcher, size, 'k-means', ['4'], inFiles(points, [100, 350, 600]));
    expect(
      output
        .trim()
        .split('\n')
        .map((line) => line.match(/-?[\d.]*\d/g).map(Number)),
    ).toEqual([
      ...centres.map((centre, at) => [
        clusters[at].length,
        ...centre.map((value) => expect.closeTo(value, 1)),
      ]),
      [steps],
    ]);
  });
});
