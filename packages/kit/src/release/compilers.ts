// The C++ compilers of a release: the machine's own, or conda-forge's, which come with an older glibc.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { MACHINES, OWN_PROCESSOR, type Processor } from '../native-build/processors.js';

export interface Compiler {
  /** As CXX takes it. Empty for the default. */
  readonly command: string;
  readonly linkFlags: readonly string[];
}

export function systemCompiler(processor: Processor): Compiler {
  const command =
    processor === OWN_PROCESSOR ? (process.env.CXX ?? '') : `${MACHINES[processor]}-linux-gnu-g++`;
  return { command, linkFlags: [] };
}

export function condaCompiler(prefix: string, processor: Processor): Compiler {
  const command = resolve(prefix, 'bin', `${MACHINES[processor]}-conda-linux-gnu-g++`);
  if (!existsSync(command)) {
    const platform = processor === 'x64' ? 'linux-64' : 'linux-aarch64';
    throw new Error(
      `WARPDOCK_RELEASE_COMPILERS has no compiler for ${processor}: expected ${command}. ` +
        `Install gxx_impl_${platform} and sysroot_${platform}=2.28 there from conda-forge.`,
    );
  }
  return { command, linkFlags: [`-specs=${builtInSpecs(command)}`] };
}

/** conda edits GCC's rules, its specs, to put its own folder in every RPATH. This file restores them. */
function builtInSpecs(compiler: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, 'gcc.specs');
  writeFileSync(path, execFileSync(compiler, ['-dumpspecs']));
  return path;
}
