/** What the addon offers. Its functions are described where they are defined, in native/addon. */
export interface Addon {
  connect(
    createError: (reason: number, detail: string, card: number) => Error,
    onWaitEnded: (ticket: number, reason?: number, detail?: string, card?: number) => void,
    isWorker: boolean,
  ): void;
  keepProcessAlive(keep: boolean): void;
  reportExternalMemory(change: number): void;
  lockFile(path: string, start: number, length: number): (() => void) | number;
  mapFence(bytes: number): bigint;
  printCrashes(): void;

  startDriver(): DriverReport;
  card(index: number): { name: string; uuid: Uint8Array; memory: number; computeCapability: number };

  openSession(card: number): Handle;
  closeSession(session: Handle): void;
  allocate(queue: Handle, bytes: number): Handle;
  free(queue: Handle, memory: Handle): void;
  trim(session: Handle): void;
  address(memory: Handle): bigint;

  createQueue(session: Handle): Handle;
  follow(queue: Handle, leader: Handle): void;
  isIdle(queue: Handle): boolean;
  synchronize(queue: Handle): void;
  notifyWhenDrained(queue: Handle, ticket: number): void;
  recordTime(queue: Handle, spareTimer: Handle): Handle;
  isReached(timer: Handle): boolean;
  startReading(timers: Float64Array, inBackground: boolean): Handle;
  finishReading(reading: Handle): Float64Array;
  destroyTimer(timer: Handle): void;

  upload: HostTransfer;
  download: HostTransfer;
  stage(queue: Handle, memory: Handle, offset: number, bytes: number): Handle;
  unstage(piece: Handle, codec: Codec, array: ArrayBufferView, arrayOffset: number): void;
  dropStaged(piece: Handle): void;
  copy: DeviceTransfer;
  copyAcrossBackends: DeviceTransfer;
  readFileRanges(queue: Handle, memory: Handle, offset: number, ranges: Float64Array, ticket: number): void;
  uploadInBackground(...args: [...Parameters<DeviceTransfer>, sourceQueue: Handle, ticket: number]): void;
  preferHugePages(array: ArrayBufferView): void;

  allocatePinned(session: Handle, bytes: number): ArrayBuffer;
  freePinned(buffer: ArrayBuffer): void;
  copyPinned(
    queue: Handle,
    memory: Handle,
    offset: number,
    array: ArrayBufferView,
    toDevice: boolean,
  ): boolean;

  findAllocation(session: Handle, pointer: bigint): Allocation | undefined;
  borrow(session: Handle, base: bigint, bytes: number): Handle;
  freeForeign(session: Handle, pointer: bigint): void;
  allocateShareable(queue: Handle, bytes: number): Handle;
  exportMemory(memory: Handle): Uint8Array;
  importMemory(session: Handle, handle: Uint8Array): Handle;
  sizeOf(memory: Handle): number;
  enterForeignCode(queue: Handle): { previous: bigint; stream: bigint; context: bigint };
  leaveForeignCode(queue: Handle, previous: bigint): boolean;

  openLibrary(path: string): LibraryTable;
  /** Empty if the library has none. */
  libraryNote(path: string): string;
  openModule(
    session: Handle,
    image: Uint8Array,
    interpreter: string | undefined,
    startsEarly: boolean,
  ): Handle;
  loadModuleInBackground(module: Handle, ticket: number): void;
  findKernel(module: Handle, name: string): Handle;
  kernelLimits(kernel: Handle): { threads: number; sharedBytes: number };
  kernelAttributes(kernel: Handle): {
    registers: number;
    sharedBytes: number;
    localBytes: number;
    cluster: number[];
    needsCluster: boolean;
  };
  mostResidentBlocks(session: Handle, kernel: Handle, dimensions: ArrayBuffer): number;
  mostClusterBlocks(session: Handle, kernel: Handle, dimensions: ArrayBuffer): number;
  listKernels(module: Handle): { symbol: string; sizes: number[] }[];
  findVariable(
    session: Handle,
    module: Handle,
    symbol: string,
  ): { memory: Handle; bytes: number } | undefined;
  demangle(symbol: string): string | undefined;
  closeModule(module: Handle): void;
  launch(command: ArrayBuffer): number;
  plan(command: ArrayBuffer): number;
  createGraph(session: Handle, commands: readonly ArrayBuffer[]): Handle;
  launchGraph(queue: Handle, graph: Handle): void;
  destroyGraph(graph: Handle): void;
}

/** An index into the addon's table, with a generation. 0 is none. */
export type Handle = number;

type HostTransfer = (
  queue: Handle,
  memory: Handle,
  offset: number,
  bytes: number,
  codec: Codec,
  array: ArrayBufferView,
  arrayOffset: number,
) => void;

type DeviceTransfer = (
  queue: Handle,
  to: Handle,
  toOffset: number,
  from: Handle,
  fromOffset: number,
  bytes: number,
) => void;

export interface DriverReport {
  readonly state: 'ready' | 'missing' | 'no-device' | 'too-old' | 'broken';
  readonly detail: string;
  readonly version: number;
  readonly leastVersion: number;
  readonly deviceCount: number;
}

export interface Allocation {
  readonly base: bigint;
  readonly bytes: number;
  readonly card: number;
  readonly isHostMemory: boolean;
  readonly isOfAnotherContext: boolean;
}

export interface LibraryTable {
  readonly abiVersion: number;
  readonly backend: 'cuda' | 'cpu';
  readonly runtimeVersion: number;
  readonly architectures: string;
  readonly kernels: readonly { name: string; signature: string; handle: Handle }[];
}

/** The values of Codec in native/transfer/codec.h. */
export const CODECS = {
  bytes: 0,
  float16: { Float32Array: 1, Float64Array: 2 },
  bfloat16: { Float32Array: 3, Float64Array: 4 },
} as const;

export type Codec = 0 | 1 | 2 | 3 | 4;

/** What the addon calls the CPU where it expects a card's index. */
export const NO_CARD = -1;
