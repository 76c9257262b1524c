import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { libraryFolder } from '@warpdock/core/toolchain';
import { describe, expect, test, vi } from 'vitest';
import { checkLibraries } from '../dist/release/libraries.js';
import { planRelease } from '../dist/release/settings.js';
import { NEWEST_SYSTEM, RHEL_8, RHEL_9 } from '../dist/release/systems.js';
import { pretendNvcc, scriptsOnPath, temporaryFolder } from './support.js';

describe('the checks', () => {
  /** A package whose library needs the given symbol version, from a library that is made to have it. */
  function packageNeeding(version, { flags = ['-s'], processor = process.arch } = {}) {
    const cwd = temporaryFolder();
    const folder = libraryFolder(cwd, processor);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(cwd, 'versions.map'), `GLIBC_2.17 { old; }; ${version} { recent; };`);
    const compile = (input, ...args) =>
      execFileSync('c++', ['-shared', '-fPIC', '-nostdlib', ...args, '-x', 'c', '-'], { cwd, input });
    compile('void old() {} void recent() {}', '-Wl,--version-script=versions.map', '-o', 'system.so');
    const source = 'void old(), recent(); void run() { old(); recent(); }';
    compile(source, ...flags, '-Wl,--no-as-needed', 'system.so', '-o', join(folder, 'cpu.so'));
    return cwd;
  }

  test.each(
    [
      [RHEL_8, 'GLIBC', '2.28', '2.29'],
      [RHEL_8, 'GLIBCXX', '3.4.25', '3.4.26'],
      [RHEL_8, 'CXXABI', '1.3.11', '1.3.12'],
      [RHEL_9, 'GLIBC', '2.34', '2.35'],
      [RHEL_9, 'GLIBCXX', '3.4.29', '3.4.30'],
      [RHEL_9, 'GCC', '7.0.0', '12.0.0'],
      [NEWEST_SYSTEM, 'GLIBCXX', '3.4.30', '3.4.31'],
    ].map(([system, family, held, refused]) => ({ system, family, held, refused })),
  )('$system.name has $family $held and not $refused', ({ system, family, held, refused }) => {
    const check = (version) => checkLibraries([packageNeeding(`${family}_${version}`)], system);
    expect(check(held)).toEqual([expect.stringContaining(`${family} ${held}`)]);
    expect(() => check(refused)).toThrow(`cpu.so needs ${family} ${refused}, and releases promise`);
  });

  test.each([
    ['GLIBCXX_3.4.21', 'they load on RHEL 8'],
    ['GLIBC_2.32', 'they load on RHEL 9'],
    ['GLIBCXX_3.4.30', "they don't load on RHEL 9"],
  ])('say of a need for %s that %s', (version, verdict) => {
    expect(checkLibraries([packageNeeding(version)], NEWEST_SYSTEM)[0]).toContain(verdict);
  });

  test.each([
    [{ flags: [] }, 'is not stripped'],
    [{ flags: ['-s', '-Wl,-rpath,$ORIGIN:/opt/conda/lib'] }, 'looks for a library at /opt/conda/lib'],
    [{ processor: process.arch === 'x64' ? 'arm64' : 'x64' }, 'is not built for'],
  ])('refuse %j', (options, message) => {
    expect(() => checkLibraries([packageNeeding('GLIBC_2.28', options)], RHEL_9)).toThrow(message);
  });
});

describe('the plan', () => {
  function planWith(compilers, options, version = '13.0.88') {
    pretendNvcc(version);
    vi.stubEnv('WARPDOCK_RELEASE_COMPILERS', compilers);
    return planRelease({ withArm64: false, system: NEWEST_SYSTEM, ...options });
  }

  test("leaves another's package with the system's libstdc++, and links it in to reach RHEL 9", () => {
    const linkFlags = (system) =>
      planWith('', { system }).builds.map(({ environment }) => environment.LDFLAGS);
    expect(linkFlags(NEWEST_SYSTEM)).toEqual(['-s']);
    expect(linkFlags(RHEL_9)).toEqual([expect.stringContaining('-static-libstdc++')]);
  });

  test.each([
    ['12.9.86', '-Xfatbin=-compress-all'],
    ['13.0.88', '--compress-mode=size'],
  ])('compresses with nvcc %s so that the first driver of its series can read it', (version, flag) => {
    expect(planWith('', {}, version).builds[0].environment.CUDAFLAGS).toBe(flag);
  });

  test.runIf(process.arch === 'x64')(
    "uses conda-forge's compilers for both processors, and CUDA last",
    () => {
      const [arm64, x64] = ['aarch64', 'x86_64'].map((machine) => `${machine}-conda-linux-gnu-g++`);
      const bin = scriptsOnPath({ [arm64]: 'echo arm64 "$1"', [x64]: 'echo x64 "$1"' });
      const { system, builds } = planWith(dirname(bin), { withArm64: true });
      expect(system).toBe(RHEL_8);
      expect(builds.map(({ environment }) => environment)).toMatchObject([
        { CXX: join(bin, arm64), WARPDOCK_CUDA: 'off' },
        { CXX: join(bin, x64), CUDAHOSTCXX: join(bin, x64), WARPDOCK_CUDA: 'on' },
      ]);
      for (const { processor, environment } of builds)
        expect(readFileSync(/-specs=(\S+)/.exec(environment.LDFLAGS)[1], 'utf8')).toBe(
          `${processor} -dumpspecs\n`,
        );
    },
  );

  test('names the package that a missing compiler is in', () => {
    expect(() => planWith(temporaryFolder(), { withArm64: true })).toThrow(
      /no compiler for arm64.*gxx_impl_linux-aarch64 and sysroot_linux-aarch64=2\.28/,
    );
  });
});
