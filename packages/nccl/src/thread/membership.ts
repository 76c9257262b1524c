// Runs a group's operations, from their start until they have ended on the card.
import { WarpdockError } from '@warpdock/core';
import { DATA_TYPES } from '../library.js';
import type { Operation, Settings } from '../protocol.js';
import type { Card } from './card.js';
import type { Communicator } from './communicator.js';
import type { Deadline } from './deadline.js';
import { Descriptions, SLOT_BYTES } from './descriptions.js';

type Step = Pick<Operation, 'name' | 'parameters'>;

export class Membership {
  readonly #descriptions: Descriptions;

  constructor(
    readonly settings: Settings,
    readonly card: Card,
    readonly communicator: Communicator,
  ) {
    this.#descriptions = new Descriptions(card);
  }

  /** It returns an error that every rank has seen, which leaves the group usable, and throws any other. */
  run(operations: readonly Operation[], deadline: Deadline): WarpdockError | undefined {
    const [first] = operations as [Operation];
    if (!this.settings.checkCalls) return this.#complete(operations, deadline);
    if (first.peer !== undefined) return this.#transfer(operations, deadline);
    return this.#compare(first, deadline) ?? this.#complete(operations, deadline);
  }

  #compare({ description }: Operation, deadline: Deadline): WarpdockError | undefined {
    const { rank, size } = this.settings;
    const slots = this.#descriptions;
    slots.reset(size);
    slots.write(rank, description);
    const parameters = [slots.addressOf(rank), slots.addressOf(0), SLOT_BYTES, DATA_TYPES.uint8];
    this.#complete([{ name: 'allGather', parameters }], deadline);
    for (let peer = 0; peer < size; peer++) {
      const error = slots.disagreement(peer, description, peer);
      if (error) return error;
    }
    return undefined;
  }

  /** Each description goes just ahead of its data, so the two ranks need not batch their transfers alike. */
  #transfer(operations: readonly Operation[], deadline: Deadline): undefined {
    const slots = this.#descriptions;
    slots.reset(operations.length);
    const steps = operations.flatMap((operation, slot): Step[] => {
      const { name, description, peer } = operation;
      if (name === 'send') slots.write(slot, description);
      return [
        { name, parameters: [slots.addressOf(slot), SLOT_BYTES, DATA_TYPES.uint8, peer as number] },
        operation,
      ];
    });
    const checkArrivals = (): void => {
      for (const [slot, { description, peer }] of operations.entries()) {
        const error = slots.disagreement(slot, description, peer as number);
        if (error) throw error;
      }
    };
    try {
      return this.#complete(steps, deadline, checkArrivals);
    } finally {
      // A disagreement is the cause of whatever else went wrong.
      checkArrivals();
    }
  }

  #complete(steps: readonly Step[], deadline: Deadline, meanwhile = (): void => {}): undefined {
    this.communicator.start(steps, this.card.stream);
    // After an error NCCL's kernels end by themselves, so an idle stream doesn't show success until NCCL is asked again.
    const isDone = (): boolean => {
      meanwhile();
      return this.communicator.isReady() && this.card.isIdle() && this.communicator.isReady();
    };
    if (deadline.waitUntil(isDone)) return undefined;
    throw new WarpdockError(
      'ERR_DRIVER',
      `the call did not end within ${deadline}. Another rank has ended, is late, or has not made the same call. ` +
        'If ranks may be so far apart, give joinGroup a longer timeout.',
    );
  }
}
