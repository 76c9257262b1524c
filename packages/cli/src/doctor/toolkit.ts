// NVIDIA's optional parts. None is needed to run kernels, so an absence is only a note.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { nvccVersion } from '@warpdock/core/toolchain';
import type { Finding } from './finding.js';
import type { Location } from './locate.js';

const PATIENCE_MILLISECONDS = 60_000;
const MIN_NCCL_MINOR = 18;

export function examineNvcc(): Finding {
  const purpose = 'Only building kernel packages and compiling .cu files need it';
  const { CUDACXX } = process.env;
  const version = nvccVersion();
  if (version) return { status: 'ok', text: `nvcc ${version}. ${purpose}.` };
  const where = CUDACXX ? ` at ${CUDACXX}, which CUDACXX names` : '';
  return {
    status: 'note',
    text: `nvcc was not found${where}. ${purpose}: put it on the PATH, or set CUDACXX.`,
  };
}

export function examineCublas(): Finding {
  const purpose = 'matmul can use it on a card, and has kernels of its own otherwise';
  for (const name of ['libcublas.so.13', 'libcublas.so.12']) {
    const location = locate(name);
    if ('path' in location) return { status: 'ok', text: `cuBLAS is at ${location.path}. ${purpose}.` };
  }
  const remedy = 'To use it, add the folder of libcublas.so.13 or libcublas.so.12 to LD_LIBRARY_PATH.';
  return { status: 'note', text: `cuBLAS was not found. ${purpose}. ${remedy}` };
}

export function examineNccl(): Finding {
  const purpose = 'Only @warpdock/nccl needs it, to work across cards and machines';
  const remedy =
    `Install NCCL 2.${MIN_NCCL_MINOR} or later (libnccl2, conda-forge's nccl, or PyTorch's nvidia-nccl wheel), ` +
    'and add its folder to LD_LIBRARY_PATH or set WARPDOCK_NCCL to its path.';
  const { WARPDOCK_NCCL } = process.env;
  const library = WARPDOCK_NCCL || 'libnccl.so.2';
  const location = locate(library);
  if ('reason' in location) {
    const outcome = location.reason.startsWith(`${library}: cannot open`) ? 'was not found' : 'did not load';
    const where = WARPDOCK_NCCL ? ' where WARPDOCK_NCCL points' : '';
    return { status: 'note', text: `NCCL ${outcome}${where} (${location.reason}). ${purpose}. ${remedy}` };
  }
  // The wheel's file has no version in its name, and asking the library itself would take an FFI.
  const minor = /\.so\.2\.(\d+)/.exec(location.path)?.[1];
  if (minor && Number(minor) < MIN_NCCL_MINOR)
    return { status: 'note', text: `NCCL at ${location.path} is too old. ${purpose}. ${remedy}` };
  return { status: 'ok', text: `NCCL is at ${location.path}. ${purpose}.` };
}

function locate(library: string): Location {
  const script = fileURLToPath(new URL('locate.js', import.meta.url));
  const { status, signal, stdout } = spawnSync(process.execPath, [script, library], {
    encoding: 'utf8',
    timeout: PATIENCE_MILLISECONDS,
  });
  if (status !== 0) return { reason: `loading ${library} ended with ${signal ?? `status ${status}`}` };
  // The library, or a preloaded module, may have printed too.
  return JSON.parse(stdout.split('\n').findLast((line) => line.startsWith('{"')) as string);
}
