import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { WarpdockError } from '@warpdock/core';
import { describeValue, mismatch } from '@warpdock/core/extend';
import { findNvcc, findPrograms, nvccArchitectures, nvccVersion } from '@warpdock/core/toolchain';
import { MACHINES, OWN_PROCESSOR, PROCESSORS, type Processor } from './processors.js';

/** Everything outside the sources that decides what a build produces. */
export interface Toolchain {
  readonly host: HostToolchain;
  readonly cuda: CudaToolchain | { readonly absence: string };
}

export interface HostToolchain {
  readonly compiler: string;
  readonly version: string;
  /** What the compiler builds for. A cross compiler's is not this machine's. */
  readonly processor: Processor;
  readonly cmake: string;
  readonly flags: string;
}

export interface CudaToolchain {
  readonly nvcc: string;
  readonly version: string;
  /** As CMake takes them: 90 is machine code and PTX, 90-real and 90-virtual are one of them. */
  readonly architectures: readonly string[];
  /** Neither CUDAARCHS nor a card said what to build for. */
  readonly isFallback: boolean;
  readonly flags: string;
}

/** The oldest that CUDA 13 builds for. Its PTX runs on every later card. */
const PORTABLE_ARCHITECTURE = '75';
const USUAL_NVCC = '/usr/local/cuda/bin/nvcc';

export function detectToolchain(): Toolchain {
  const host = detectHost();
  return { host, cuda: detectCuda(host.processor) };
}

export function describeToolchain({ host, cuda }: Toolchain): string {
  const cpu = host.processor === OWN_PROCESSOR ? 'the CPU' : `${host.processor} CPUs`;
  if ('absence' in cuda) return `without CUDA, for ${cpu} only: ${cuda.absence}`;
  const summary = `with CUDA ${cuda.version} for ${architectureNames(cuda).join(', ')}, and for ${cpu}`;
  if (!cuda.isFallback) return summary;
  return (
    `${summary}.\nNo card was found, so this code is for the oldest one, and leaves the tensor cores of sm_80 and later ` +
    'unused. Set CUDAARCHS to the cards that will run it, such as CUDAARCHS=90 for an H100'
  );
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
  const [compiler] = findPrograms(command);
  const version = compiler && outputOf(compiler, [...words, '--version']);
  if (!version) throw missing(`No C++ compiler was found as "${command}". Install g++, or set CXX.`);
  const cmake = outputOf('cmake', ['--version']);
  if (!cmake)
    throw missing('CMake was not found. Install CMake 3.20 or later, such as with `apt install cmake`.');
  const machine = outputOf(compiler, [...words, '-dumpmachine']);
  const processor = PROCESSORS.find((name) => machine?.startsWith(MACHINES[name])) ?? OWN_PROCESSOR;
  return { compiler, version, processor, cmake, flags: [...words, CXXFLAGS, LDFLAGS].join(' ') };
}

function detectCuda(processor: Processor): Toolchain['cuda'] {
  const { CUDACXX, CUDAFLAGS = '', CUDAHOSTCXX = '' } = process.env;
  const wish = process.env.WARPDOCK_CUDA || 'auto';
  if (!['auto', 'on', 'off'].includes(wish)) {
    throw mismatch('ERR_ARGUMENT', 'WARPDOCK_CUDA', 'auto, on or off', describeValue(wish));
  }
  if (wish === 'off') return { absence: 'WARPDOCK_CUDA is off' };
  if (processor !== OWN_PROCESSOR) {
    const absence = `CUDA code for ${processor} can be built only on an ${processor} machine`;
    if (wish === 'on') throw missing(`CUDA is required, but ${absence}.`);
    return { absence };
  }

  const nvcc = findNvcc();
  if (!nvcc && !CUDACXX) {
    const remedy = existsSync(USUAL_NVCC) ? `set CUDACXX=${USUAL_NVCC}` : 'install the CUDA toolkit';
    const absence = `nvcc is not on the PATH (to build for a card, ${remedy})`;
    if (wish === 'on') throw missing(`CUDA is required, but ${absence}.`);
    return { absence };
  }
  const version = nvccVersion(nvcc);
  if (!nvcc || !version)
    throw missing(`"${CUDACXX || nvcc}" is not a working nvcc. Mend it, or set WARPDOCK_CUDA=off.`);
  const chosen = chooseArchitectures(nvcc);
  const isFallback = chosen.length === 0;
  const architectures = isFallback ? [PORTABLE_ARCHITECTURE] : chosen;
  return { nvcc, version, architectures, isFallback, flags: `${CUDAFLAGS} ${CUDAHOSTCXX}` };
}

/** Those in CUDAARCHS, or else those of the cards present. */
function chooseArchitectures(nvcc: string): string[] {
  const known = nvccArchitectures(nvcc);
  const wanted = process.env.CUDAARCHS?.split(/[;,\s]+/).filter(Boolean) ?? [];
  if (wanted.length === 0 || wanted[0] === 'native') {
    const cards = outputOf('nvidia-smi', ['--query-gpu=compute_cap', '--format=csv,noheader']) ?? '';
    const present = (cards.match(/^\d+\.\d$/gm) ?? []).map((capability) => capability.replace('.', ''));
    // A card that is newer than nvcc runs the PTX of the newest that nvcc knows.
    const buildable = present.map((card) => known.findLast((number) => number <= Number(card)));
    return [...new Set(buildable.map((number) => String(number ?? PORTABLE_ARCHITECTURE)))];
  }
  for (const architecture of wanted) {
    const number = /^(\d+)[af]?(-real|-virtual)?$/.exec(architecture)?.[1];
    if (known.includes(Number(number))) continue;
    const expected = `some of ${known.join(', ')}, each with an optional -real or -virtual`;
    const isTooOld = known.every((other) => Number(number) < other);
    const isTooNew = known.every((other) => Number(number) > other);
    const remedy = isTooOld
      ? "That is older than this nvcc builds for. Set CUDACXX to the nvcc of CUDA 12, or use device: 'cpu'."
      : isTooNew
        ? 'That is newer than this nvcc builds for. Set CUDACXX to a later one.'
        : '';
    throw mismatch('ERR_ARGUMENT', 'CUDAARCHS', expected, describeValue(architecture), remedy);
  }
  return wanted;
}

function outputOf(program: string, args: readonly string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

function missing(message: string): WarpdockError {
  return new WarpdockError('ERR_UNSUPPORTED', message);
}
