// NCCL's functions, found at run time. The values here are those of nccl.h.
import { WarpdockError } from '@warpdock/core';
import { installedPackage } from '@warpdock/core/extend';
import type { default as Koffi, LibraryHandle } from 'koffi';

export const [SUCCESS, IN_PROGRESS] = [0, 7];
export const ID_BYTES = 128;
export const OPS = { sum: 0, max: 2, min: 3, mean: 4 } as const;
export const DATA_TYPES = {
  int8: 0,
  uint8: 1,
  int32: 2,
  uint32: 3,
  int64: 4,
  uint64: 5,
  float16: 6,
  float32: 7,
  float64: 8,
  bfloat16: 9,
} as const;

/** 2.18.0. Earlier versions can't be relied on to give up a call that is waiting. */
const MIN_VERSION = 21800;
const [RTLD_NOW, RTLD_NODELETE] = [0x2, 0x1000];
const REMEDY =
  "Install NCCL 2.18 or later (libnccl2 from NVIDIA, nccl from conda-forge, or PyTorch's nvidia-nccl wheel), " +
  'and add its folder to LD_LIBRARY_PATH or set WARPDOCK_NCCL to its libnccl.so.2.';

export type Nccl = ReturnType<typeof bind>;

let loadedKoffi: typeof Koffi | undefined;

export function koffi(): typeof Koffi {
  loadedKoffi ??= installedPackage(import.meta.url, '@warpdock/nccl').load<typeof Koffi>('koffi');
  return loadedKoffi;
}

// Addresses, communicators and streams cross as 64-bit integers, which are passed as pointers are.
function bind(library: LibraryHandle) {
  const { array, struct } = koffi();
  const id = struct({ bytes: array('uint8_t', ID_BYTES) });
  const [elements, channel] = [
    ['size_t', 'int'],
    ['uint64_t', 'uint64_t'],
  ];
  const collective = (name: string, ...more: string[]) =>
    library.func(name, 'int', ['uint64_t', 'uint64_t', ...elements, ...more, ...channel]);
  const transfer = (name: string) => library.func(name, 'int', ['uint64_t', ...elements, 'int', ...channel]);
  return {
    getUniqueId: library.func('int ncclGetUniqueId(void *)'),
    getErrorString: library.func('const char *ncclGetErrorString(int)'),
    getLastError: library.func('const char *ncclGetLastError(uint64_t)'),
    commInitRankConfig: library.func('ncclCommInitRankConfig', 'int', ['void *', 'int', id, 'int', 'void *']),
    commGetAsyncError: library.func('int ncclCommGetAsyncError(uint64_t, void *)'),
    commFinalize: library.func('int ncclCommFinalize(uint64_t)'),
    commDestroy: library.func('int ncclCommDestroy(uint64_t)'),
    commAbort: library.func('int ncclCommAbort(uint64_t)'),
    groupStart: library.func('int ncclGroupStart()'),
    groupEnd: library.func('int ncclGroupEnd()'),
    allReduce: collective('ncclAllReduce', 'int'),
    allGather: collective('ncclAllGather'),
    reduceScatter: collective('ncclReduceScatter', 'int'),
    broadcast: collective('ncclBroadcast', 'int'),
    send: transfer('ncclSend'),
    receive: transfer('ncclRecv'),
  };
}

function open(path: string): Nccl {
  const library = koffi().load(path);
  const version = new Int32Array(1);
  library.func('int ncclGetVersion(void *)')(version);
  if ((version[0] as number) < MIN_VERSION) throw new Error(`its version number is only ${version[0]}`);
  // koffi unloads a thread's libraries when that thread ends, but NCCL's own threads go on.
  koffi().load('libdl.so.2').func('void *dlopen(const char *, int)')(path, RTLD_NOW | RTLD_NODELETE);
  return bind(library);
}

let loaded: Nccl | undefined;

export function loadNccl(): Nccl {
  if (loaded) return loaded;
  const path = process.env.WARPDOCK_NCCL || 'libnccl.so.2';
  try {
    loaded = open(path);
    return loaded;
  } catch (cause) {
    if (cause instanceof WarpdockError) throw cause;
    const remedy = process.platform === 'linux' ? REMEDY : 'It needs Linux: use a Linux container, or WSL 2.';
    const message = `NCCL could not be loaded from ${path}: ${(cause as Error).message}. ${remedy}`;
    throw new WarpdockError('ERR_UNSUPPORTED', message, { cause });
  }
}

export function checkResult(result: number): void {
  if (result === SUCCESS || result === IN_PROGRESS) return;
  const { getErrorString, getLastError } = loadNccl();
  const detail = getLastError(0)?.trim();
  throw new WarpdockError(
    'ERR_DRIVER',
    `NCCL reported "${getErrorString(result)}"${detail ? ` (${detail})` : ''}. ` +
      'Another rank may have failed or ended. NCCL_DEBUG=INFO makes NCCL say more.',
  );
}
