// An NCCL communicator in its non-blocking mode, the only one in which a wait for another rank can be given up.
import { checkResult, IN_PROGRESS, loadNccl } from '../library.js';
import type { Operation, Settings } from '../protocol.js';
import type { Deadline } from './deadline.js';

/**
 * ncclConfig_t as version 2.14 had it: its size in two words, a magic number, that version, `blocking`, and padding that
 * later versions read as "not set". NCCL gives its later members their defaults.
 */
const NON_BLOCKING = Uint32Array.of(24, 0, 0xcafebeef, 21400, 0, 0x80000000);

export class Communicator {
  readonly #nccl = loadNccl();
  readonly #handle: bigint;
  readonly #state = new Int32Array(1);

  /** It only starts to join. */
  constructor(id: string, { rank, size }: Settings) {
    const handle = new BigUint64Array(1);
    checkResult(
      this.#nccl.commInitRankConfig(handle, size, { bytes: Buffer.from(id, 'hex') }, rank, NON_BLOCKING),
    );
    this.#handle = handle[0] as bigint;
  }

  /** Whether the last call has done its part on the host. It throws NCCL's errors, those from other ranks too. */
  isReady(): boolean {
    checkResult(this.#nccl.commGetAsyncError(this.#handle, this.#state));
    checkResult(this.#state[0] as number);
    return this.#state[0] !== IN_PROGRESS;
  }

  /** They are on the stream once `isReady`. */
  start(operations: readonly Pick<Operation, 'name' | 'parameters'>[], stream: bigint): void {
    checkResult(this.#nccl.groupStart());
    try {
      for (const { name, parameters } of operations)
        checkResult(this.#nccl[name](...parameters, this.#handle, stream));
    } finally {
      checkResult(this.#nccl.groupEnd());
    }
  }

  /** Lets the data that is on its way arrive. Gives false if that took too long. */
  finalize(deadline: Deadline): boolean {
    checkResult(this.#nccl.commFinalize(this.#handle));
    return deadline.waitUntil(() => this.isReady());
  }

  destroy(): void {
    this.#nccl.commDestroy(this.#handle);
  }

  /** NCCL's kernels then end, whatever they were waiting for. */
  abort(): void {
    this.#nccl.commAbort(this.#handle);
  }
}
