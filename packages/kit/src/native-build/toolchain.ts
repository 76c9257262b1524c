import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';

/** Everything outside the sources that decides what a build produces. */
export interface Toolchain {
  readonly host: HostToolchain;
  readonly cuda: CudaToolchain | { readonly absence: string };
}

export interface HostToolchain {
  readonly compiler: string;
  readonly version: string;
  readonly cmake: string;
  readonly flags: string;
}

export interface CudaToolchain {
  readonly nvcc: string;
  readonly version: string;
  /** As CMake takes them: 90 is machine code and PTX, 90-real and 90-virtual are one of them. */
  readonly architectures: readonly string[];
  readonly flags: string;
}

/** The oldest that CUDA 13 builds for. Its PTX runs on every later card. */
const PORTABLE_ARCHITECTURE = '75';
const USUAL_NVCC = '/usr/local/cuda/bin/nvcc';

export function detectToolchain(): Toolchain {
  return { host: detectHost(), cuda: detectCuda() };
}

export function describeToolchain({ cuda }: Toolchain): string {
  if ('absence' in cuda) return `without CUDA, for the CPU only: ${cuda.absence}`;
  return `with CUDA ${cuda.version} for ${architectureNames(cuda).join(', ')}, and for the CPU`;
}

export function architectureNames({ architectures }: CudaToolchain): string[] {
  return architectures.flatMap((architecture) => {
    const [number, form] = architecture.split('-');
    return [
      ...(form === 'virtual' ? [] : [`sm_${number}`]),
      ...(form === 'real' ? [] : [`compute_${number}`]),
    ];
  });
}

function detectHost(): HostToolchain {
  const { CXX, CXXFLAGS = '', LDFLAGS = '' } = process.env;
  const [command = 'c++', ...words] = CXX?.trim() ? CXX.trim().split(/\s+/) : [];
  const compiler = findProgram(command);
  const version = compiler && outputOf(compiler, [...words, '--version']);
  if (!version) throw missing(`No C++ compiler was found as "${command}". Install g++, or set CXX.`);
  const cmake = outputOf('cmake', ['--version']);
  if (!cmake)
    throw missing('CMake was not found. Install CMake 3.20 or later, such as with `apt install cmake`.');
  return { compiler, version, cmake, flags: [...words, CXXFLAGS, LDFLAGS].join(' ') };
}

function detectCuda(): Toolchain['cuda'] {
  const { CUDACXX, CUDAFLAGS = '', CUDAHOSTCXX = '' } = process.env;
  const wish = process.env.WARPDOCK_CUDA || 'auto';
  if (!['auto', 'on', 'off'].includes(wish)) {
    throw mismatch('ERR_ARGUMENT', 'WARPDOCK_CUDA', 'auto, on or off', describeValue(wish));
  }
  if (wish === 'off') return { absence: 'WARPDOCK_CUDA is off' };

  const nvcc = findProgram(CUDACXX || 'nvcc');
  if (!nvcc && !CUDACXX) {
    const remedy = existsSync(USUAL_NVCC) ? `set CUDACXX=${USUAL_NVCC}` : 'install the CUDA toolkit';
    const absence = `nvcc is not on the PATH (to build for a card, ${remedy})`;
    if (wish === 'on') throw missing(`CUDA is required, but ${absence}.`);
    return { absence };
  }
  const version = nvcc && /, V(\d+\.\d+\.\d+)/.exec(outputOf(nvcc, ['--version']) ?? '')?.[1];
  if (!version)
    throw missing(`"${CUDACXX || nvcc}" is not a working nvcc. Mend it, or set WARPDOCK_CUDA=off.`);
  return { nvcc, version, architectures: chooseArchitectures(nvcc), flags: `${CUDAFLAGS} ${CUDAHOSTCXX}` };
}

function chooseArchitectures(nvcc: string): string[] {
  const known: string[] = outputOf(nvcc, ['--list-gpu-code'])?.match(/\d+/g) ?? [];
  const wanted = process.env.CUDAARCHS?.split(/[;,\s]+/).filter(Boolean) ?? [];
  if (wanted.length === 0 || wanted[0] === 'native') {
    const cards = outputOf('nvidia-smi', ['--query-gpu=compute_cap', '--format=csv,noheader']) ?? '';
    const present = (cards.match(/^\d+\.\d$/gm) ?? []).map((capability) => capability.replace('.', ''));
    const buildable = present.map((number) => (known.includes(number) ? number : PORTABLE_ARCHITECTURE));
    return buildable.length > 0 ? [...new Set(buildable)] : [PORTABLE_ARCHITECTURE];
  }
  for (const architecture of wanted) {
    const number = /^(\d+)[af]?(-real|-virtual)?$/.exec(architecture)?.[1];
    if (number && known.includes(number)) continue;
    const expected = `some of ${known.join(', ')}, each with an optional -real or -virtual`;
    const isTooOld = known.every((other) => Number(number) < Number(other));
    const remedy = isTooOld
      ? "That is older than this nvcc builds for. Set CUDACXX to the nvcc of CUDA 12, or use device: 'cpu'."
      : '';
    throw mismatch('ERR_ARGUMENT', 'CUDAARCHS', expected, describeValue(architecture), remedy);
  }
  return wanted;
}

function findProgram(name: string): string | undefined {
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function outputOf(program: string, args: readonly string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

function missing(message: string): WarpdockError {
  return new WarpdockError('ERR_UNSUPPORTED', message);
}
