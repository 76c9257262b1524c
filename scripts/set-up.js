import { outputOf, pnpm } from './support.js';

/**
 * @param {string | undefined} text
 * @param {number} major
 * @param {number} minor
 */
function isAtLeast(text, major, minor) {
  const [, foundMajor, foundMinor] = /(\d+)\.(\d+)/.exec(text ?? '') ?? [];
  return Number(foundMajor) > major || (Number(foundMajor) === major && Number(foundMinor) >= minor);
}

/** @returns {string[]} */
function missingPrerequisites() {
  const [compiler = 'c++'] = (process.env.CXX || 'c++').trim().split(/\s+/);
  /** @type {[isMet: unknown, remedy: string][]} */
  const needs = [
    [
      process.platform === 'linux' && ['x64', 'arm64'].includes(process.arch),
      'Linux on x64 or arm64: no other platform is supported.',
    ],
    [isAtLeast(process.version, 20, 19), 'Node 20.19 or later: install it from nodejs.org.'],
    [isAtLeast(outputOf('cmake', ['--version']), 3, 20), 'CMake 3.20 or later: `apt install cmake`.'],
    [outputOf(compiler, ['--version']), `A C++ compiler ("${compiler}"): \`apt install g++\`, or set CXX.`],
    [
      outputOf('make', ['--version']) ?? outputOf('ninja', ['--version']),
      'make or ninja: `apt install make`.',
    ],
  ];
  return needs.filter(([isMet]) => !isMet).map(([, remedy]) => remedy);
}

/** Checks the prerequisites and installs the dependencies. */
export function setUp() {
  const missing = missingPrerequisites();
  if (missing.length > 0) {
    console.error(['Warpdock needs:', ...missing].join('\n  '));
    process.exit(1);
  }
  pnpm(['install', '--frozen-lockfile', '--prefer-offline', '--config.confirmModulesPurge=false']);
}
