// node scripts/sanitize.js [address] [thread] [PACKAGE...]: runs the CPU backend's tests under g++'s
// sanitizers. By default both, on core, jit and every kernel package.
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { inRoot, outputOf, pnpm, run } from './support.js';

const SANITIZERS = {
  // Node and core both leave memory to the process's end on purpose.
  address: { runtime: 'libasan.so', env: { ASAN_OPTIONS: 'detect_leaks=0:allocator_may_return_null=1' } },
  thread: {
    runtime: 'libtsan.so',
    // Node isn't instrumented, so only our own code's accesses can be judged.
    env: {
      TSAN_OPTIONS:
        'halt_on_error=1:ignore_noninstrumented_modules=1:atexit_sleep_ms=0:allocator_may_return_null=1',
    },
  },
};
/** @param {string[]} all */
function chosenFrom(all) {
  const named = all.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : all;
}

const packages = chosenFrom(
  readdirSync(inRoot('packages')).filter((name) => /^(core|jit|kernels-)/.test(name)),
);
const filters = ['core', 'io', ...packages].map((name) => `--filter=@warpdock/${name}`);
const BUILD = ['exec', 'turbo', 'run', 'build', 'build:fixtures', ...filters, '--output-logs=errors-only'];
// These tests give kernels-decode damaged files, through io.
const DAMAGED_FILES = packages.includes('kernels-decode')
  ? ['tests/test/python-pages', 'packages/io/test/columnar']
  : [];
const TESTS = [...packages.map((name) => `packages/${name}/`), ...DAMAGED_FILES];

// Sanitized libraries load only with the runtime preloaded, so they must not stay in lib.
process.on('exit', () => pnpm(BUILD));

for (const [name, { runtime, env }] of Object.entries(SANITIZERS)) {
  if (!chosenFrom(Object.keys(SANITIZERS)).includes(name)) continue;
  pnpm(BUILD, { env: { CXXFLAGS: `-fsanitize=${name} -g -fno-omit-frame-pointer`, WARPDOCK_CUDA: 'off' } });
  if (!readFileSync(inRoot('packages/core/lib/warpdock.node')).includes(runtime)) {
    throw new Error(`The addon was built without the ${name} sanitizer.`);
  }
  const preload = [runtime, 'libstdc++.so'].map((file) => outputOf('g++', [`-print-file-name=${file}`]));
  const vitest = [
    inRoot('node_modules/vitest/vitest.mjs'),
    'run',
    `--maxWorkers=${availableParallelism()}`,
    ...TESTS,
  ];
  // ThreadSanitizer can't live with the address-space randomisation of newer kernels.
  run('setarch', ['-R', 'env', `LD_PRELOAD=${preload.join(':')}`, process.execPath, ...vitest], {
    env: { ...process.env, ...env, WARPDOCK_DEVICE: 'cpu', WARPDOCK_SANITIZER: name },
  });
}
