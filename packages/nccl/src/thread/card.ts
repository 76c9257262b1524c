// What the group's thread needs of the CUDA driver: the context that core has opened, a stream and some host memory.
import { WarpdockError } from '@warpdock/core';
import { koffi } from '../library.js';

const [NOT_READY, STREAM_NON_BLOCKING] = [600, 1];

/** Memory that both the host and the card can read and write. */
export interface HostMemory {
  readonly address: bigint;
  readonly bytes: Buffer;
}

export class Card {
  readonly stream: bigint;
  readonly #driver = koffi().load('libcuda.so.1');
  readonly #queryStream = this.#driver.func('int cuStreamQuery(uint64_t)');
  readonly #contextId: bigint;
  readonly #allocations: bigint[] = [];

  constructor(readonly context: bigint) {
    this.#call('int cuCtxSetCurrent(uint64_t)', context);
    this.#contextId = this.#currentId();
    const stream = new BigUint64Array(1);
    this.#call('int cuStreamCreate(void *, uint32_t)', stream, STREAM_NON_BLOCKING);
    this.stream = stream[0] as bigint;
  }

  /** After other code has reset the card, our handles and NCCL's must not be used, even to free them. */
  get wasReset(): boolean {
    try {
      return this.#currentId() !== this.#contextId;
    } catch {
      return true;
    }
  }

  isIdle(): boolean {
    const result = this.#queryStream(this.stream);
    if (result !== NOT_READY) check(result, 'cuStreamQuery');
    return result === 0;
  }

  allocateHost(length: number): HostMemory {
    const pointer = new BigUint64Array(1);
    this.#call('int cuMemHostAlloc(void *, size_t, uint32_t)', pointer, length, 0);
    const address = pointer[0] as bigint;
    this.#allocations.push(address);
    return { address, bytes: Buffer.from(koffi().view(address, length)) };
  }

  /** It waits for the stream's work. */
  close(): void {
    this.#call('int cuStreamSynchronize(uint64_t)', this.stream);
    this.#call('int cuStreamDestroy_v2(uint64_t)', this.stream);
    for (const address of this.#allocations) this.#call('int cuMemFreeHost(uint64_t)', address);
  }

  #currentId(): bigint {
    const id = new BigUint64Array(1);
    this.#call('int cuCtxGetId(uint64_t, void *)', this.context, id);
    return id[0] as bigint;
  }

  #call(prototype: string, ...values: unknown[]): void {
    const call = this.#driver.func(prototype);
    check(call(...values), call.info.name);
  }
}

function check(result: number, name: string): void {
  if (result !== 0) throw new WarpdockError('ERR_DRIVER', `${name} returned the CUDA error ${result}.`);
}
