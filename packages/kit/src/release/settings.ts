import { nvccVersion, RELEASE_ARCHITECTURES } from '@warpdock/core/toolchain';
import { OWN_PROCESSOR, type Processor } from '../native-build/processors.js';
import { condaCompiler, systemCompiler } from './compilers.js';
import { NEWEST_SYSTEM, RHEL_8, type System } from './systems.js';

/** Each library gets a private copy of the few parts of libstdc++ that it uses, and needs none installed. */
const STATIC_LIBSTDCXX = ['-static-libstdc++', '-Wl,--exclude-libs,libstdc++.a,--gc-sections'];

export interface ReleaseOptions {
  readonly withArm64: boolean;
  /** What to promise when the machine's own compilers are used. With conda-forge's it is RHEL 8. */
  readonly system: System;
}

export interface ReleasePlan {
  /** The oldest that the libraries must load on. */
  readonly system: System;
  readonly isCuda12: boolean;
  /** To run in this order. Only the last has CUDA, and it replaces the files that all of them write. */
  readonly builds: readonly { processor: Processor; environment: Readonly<Record<string, string>> }[];
}

/** The builds of a release, and their variables: every architecture, compressed, and stripped. */
export function planRelease(options: ReleaseOptions): ReleasePlan {
  const prefix = process.env.WARPDOCK_RELEASE_COMPILERS;
  const system = prefix ? RHEL_8 : options.system;
  const isCuda12 = nvccVersion()?.startsWith('12.') ?? false;
  const others: Processor[] = options.withArm64 && OWN_PROCESSOR !== 'arm64' ? ['arm64'] : [];
  const builds = [...others, OWN_PROCESSOR].map((processor) => {
    const { command, linkFlags } = prefix ? condaCompiler(prefix, processor) : systemCompiler(processor);
    const environment = {
      CXX: command,
      ...(prefix && { CUDAHOSTCXX: command }),
      WARPDOCK_CUDA: processor === OWN_PROCESSOR ? 'on' : 'off',
      CUDAARCHS: RELEASE_ARCHITECTURES.join(';'),
      // Drivers before CUDA 12.4 can't read the smaller form, and a build with CUDA 12 must load on them.
      CUDAFLAGS: isCuda12 ? '-Xfatbin=-compress-all' : '--compress-mode=size',
      CXXFLAGS: '',
      LDFLAGS: ['-s', ...linkFlags, ...(system === NEWEST_SYSTEM ? [] : STATIC_LIBSTDCXX)].join(' '),
    };
    return { processor, environment };
  });
  return { system, isCuda12, builds };
}
