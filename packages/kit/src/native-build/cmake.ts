import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { WarpdockError } from '@warpdock/core';
import { readIfPresent, writeIfChanged } from './files.js';
import { MACHINES, OWN_PROCESSOR, type Processor } from './processors.js';

export interface CMakeBuild {
  /** Holds CMakeLists.txt and package.json. */
  readonly directory: string;
  /** When this changes, the build starts afresh: CMake's cache would keep the old compilers. */
  readonly toolchain: unknown;
  /** What the compiler builds for. */
  readonly processor: Processor;
  readonly variables?: Readonly<Record<string, string>>;
  /** Files to write into the build folder first, by relative path. */
  readonly generated?: ReadonlyMap<string, string>;
}

/** Builds with cmake-js, and returns the folder of the libraries. */
export function buildWithCMake(build: CMakeBuild): string {
  const { directory, toolchain, processor, variables = {}, generated } = build;
  const out = join(directory, 'build');
  // Absent while a build runs, so one that was killed half-way is not trusted.
  const stampPath = join(out, 'finished-with.json');
  const stamp = JSON.stringify({ directory, toolchain, variables, isStrict: Boolean(process.env.CI) });
  rmSync(readIfPresent(stampPath) === stamp ? stampPath : out, { recursive: true, force: true });
  for (const [name, text] of generated ?? []) writeIfChanged(join(out, name), text);

  // cmake-js sets CMAKE_CXX_FLAGS itself, which makes CMake ignore CXXFLAGS.
  const flags = { CMAKE_CXX_FLAGS_RELEASE: `-O3 -DNDEBUG ${process.env.CXXFLAGS ?? ''}`.trim() };
  const target =
    processor === OWN_PROCESSOR
      ? {}
      : { CMAKE_SYSTEM_NAME: 'Linux', CMAKE_SYSTEM_PROCESSOR: MACHINES[processor] };
  const definitions = Object.entries({ ...flags, ...target, ...variables }).map(
    ([name, value]) => `--CD${name}=${value}`,
  );
  const common = ['--directory', directory, '--out', out, '--log-level', 'warn'];
  // `cmake-js compile` would answer a failure with a second full build.
  runCMakeJs(directory, ['configure', ...common, ...definitions], 'pipe');
  runCMakeJs(directory, ['build', ...common, '--parallel', String(availableParallelism())], 'inherit');
  writeIfChanged(stampPath, stamp);
  return join(out, 'Release');
}

function runCMakeJs(directory: string, args: readonly string[], stdio: 'pipe' | 'inherit'): void {
  const program = createRequire(import.meta.url).resolve('cmake-js/bin/cmake-js');
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd: directory,
    stdio,
    encoding: 'utf8',
  });
  if (status === 0) return;
  process.stderr.write(`${stdout ?? ''}${stderr ?? ''}`);
  throw new WarpdockError('ERR_KERNEL_LOAD', `The native build of ${directory} failed; the reason is above.`);
}
