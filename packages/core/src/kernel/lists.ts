// Lists cross the C ABI as their lengths. Their items follow the outputs, as further arguments.
import type { Region } from '../buffer/region.js';
import { mismatch } from '../errors/wording.js';
import { MAX_ARGUMENTS } from '../native/command.js';
import { checkInput, itemsOf } from './arguments.js';
import type { Argument, Layout, ParameterList, Slot } from './layout.js';

/** Making them anew would be most of the time of a call with a long list. */
const knownItemSlots = new WeakMap<Slot, Slot[]>();

/** The parameters of one call that has lists. They grow as each list is added. */
export class Lists implements ParameterList {
  readonly hasOtherEffects = false;
  readonly name: string;
  readonly slots: Slot[];

  /** The items are appended to `values`. */
  constructor(
    layout: Layout,
    private readonly values: Argument[],
  ) {
    this.name = layout.name;
    this.slots = [...layout.slots];
  }

  addBuffers(list: Slot, given: unknown, lead: Region): bigint {
    return this.add(list, itemsOf(list, given), (slot, item) => checkInput(slot, item, lead.type, lead));
  }

  /** Gives the list's own value. */
  add<T>(list: Slot, items: readonly T[], check: (slot: Slot, item: T) => Argument): bigint {
    const [count, room] = [items.length, MAX_ARGUMENTS - this.slots.length];
    if (count > room) throw mismatch('ERR_RANGE', list.subject, `at most ${room} items`, String(count));
    const itemSlots = knownItemSlots.get(list) ?? [];
    knownItemSlots.set(list, itemSlots);
    for (let index = 0; index < count; index++) {
      itemSlots[index] ??= { ...(list.item as Slot), subject: `${list.subject}[${index}]` };
      const slot = itemSlots[index] as Slot;
      this.values.push(check(slot, items[index] as T));
      this.slots.push(slot);
    }
    return BigInt(count);
  }
}
