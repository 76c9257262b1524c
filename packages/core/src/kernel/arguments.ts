// The checks on each argument of a kernel call. Errors are worded in functions of their own, which keeps the
// checks small enough for V8 to inline.
import { notABuffer, ofAnotherContext, Region } from '../buffer/region.js';
import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkScalar } from '../dtype/scalar.js';
import { WarpdockError } from '../errors/error.js';
import { describeValue, mismatch, oneOf } from '../errors/wording.js';
import type { Argument, Layout, ParameterList, Slot } from './layout.js';

const CAST_FIRST = 'Nothing is cast implicitly: convert it first, such as with `cast`.';

export function checkInputCount(layout: Layout, args: readonly unknown[]): void {
  const { inputCount } = layout;
  const last = args[inputCount];
  const isExtraInput = last instanceof Region || typeof last === 'number';
  if (args.length < inputCount || args.length > inputCount + 1 || isExtraInput) {
    throw wrongInputCount(layout, args.length);
  }
}

function wrongInputCount(layout: Layout, count: number): WarpdockError {
  const { inputCount } = layout;
  const { inputs, extraInputHint = 'Options such as `out` go in an object.' } = layout.descriptor.declaration;
  const expected = `${inputCount} input${inputCount === 1 ? '' : 's'} (${inputs.map(({ name }) => name).join(', ')})`;
  return mismatch(
    'ERR_ARGUMENT',
    layout.name,
    expected,
    String(count),
    count > inputCount ? extraInputHint : '',
  );
}

/** The first buffer of the call's dtype, or failing that of any other. It gives the call its context. */
export function findLead(layout: Layout, args: readonly unknown[]): Region {
  for (let index = 0; index < layout.inputCount; index++) {
    let slot = layout.slots[index] as Slot;
    let value = args[index];
    if (slot.item) [value, slot] = [itemsOf(slot, value)[0], slot.item];
    if (slot.type || !slot.takesBuffer || slot.ownTypes) continue;
    if (value instanceof Region) {
      if ((layout.firstVariant[value.type.code] as number) >= 0) return value;
      throw mismatch(
        'ERR_DTYPE',
        slot.subject,
        oneOf(layout.descriptor.declaration.dtypes),
        value.dtype,
        CAST_FIRST,
      );
    }
    if (!slot.takesScalar || typeof value === 'object') throw notABuffer(slot.subject, value);
  }
  const other =
    layout.takesDtype && args.slice(0, layout.inputCount).find((value) => value instanceof Region);
  if (other) return other;
  const names = layout.descriptor.declaration.inputs.filter(({ dtype }) => !dtype).map(({ name }) => name);
  const remedy = 'A buffer gives the call its dtype: make one with ctx.from().';
  throw mismatch('ERR_ARGUMENT', layout.name, `a DeviceBuffer as ${names.join(' or ')}`, 'none', remedy);
}

/** The dtype of a call that may have no buffer of it: that of the option `dtype`, else of an input, else of `out`. */
export function chosenType(
  { name, slots, inputCount, firstVariant, descriptor }: Layout,
  args: readonly unknown[],
  { dtype, out }: Readonly<Record<string, unknown>>,
): DTypeInfo {
  const inputs = args
    .slice(0, inputCount)
    .filter((_, index) => !slots[index]?.type && !slots[index]?.ownTypes);
  const buffer = [...inputs, out].find((value) => value instanceof Region);
  const type = dtype === undefined ? buffer?.type : dtypeInfo(dtype, `${name} option dtype`);
  if (!type) {
    const remedy = "Numbers alone give the call no dtype: add an option such as { dtype: 'float32' }.";
    throw mismatch(
      'ERR_ARGUMENT',
      name,
      'a buffer of the dtype to compute in, `dtype` or `out`',
      'none',
      remedy,
    );
  }
  if ((firstVariant[type.code] as number) >= 0) return type;
  throw mismatch('ERR_DTYPE', name, oneOf(descriptor.declaration.dtypes), type.name);
}

export function itemsOf({ subject }: Slot, value: unknown): readonly unknown[] {
  if (Array.isArray(value) && value.length > 0) return value;
  throw mismatch(
    'ERR_ARGUMENT',
    subject,
    'an array of one or more buffers',
    Array.isArray(value) ? 'none' : describeValue(value),
  );
}

function ownTypeOf({ subject }: Slot, types: readonly DTypeInfo[], value: unknown): DTypeInfo {
  if (!(value instanceof Region)) throw notABuffer(subject, value);
  if (types.includes(value.type)) return value.type;
  throw mismatch('ERR_DTYPE', subject, oneOf(types.map(({ name }) => name)), value.dtype);
}

export function checkInput(slot: Slot, value: unknown, callType: DTypeInfo, lead: Region): Argument {
  const type = slot.type ?? (slot.ownTypes ? ownTypeOf(slot, slot.ownTypes, value) : callType);
  if (slot.takesBuffer && (!slot.takesScalar || typeof value === 'object')) {
    return checkBuffer(slot, value, type, lead);
  }
  return checkScalar(slot.subject, value, type);
}

export function checkBuffer(slot: Slot, value: unknown, type: DTypeInfo, lead: Region): Region {
  if (value instanceof Region && value.type === type && value.storage.runtime === lead.storage.runtime) {
    value.assertLive(slot.subject);
    return value;
  }
  return refuseBuffer(slot, value, type, lead);
}

function refuseBuffer(slot: Slot, value: unknown, type: DTypeInfo, lead: Region): never {
  if (!(value instanceof Region)) {
    throw notABuffer(slot.subject, value, slot.takesScalar ? 'a DeviceBuffer or a number' : undefined);
  }
  if (value.storage.runtime !== lead.storage.runtime)
    throw ofAnotherContext(slot.subject, value, lead.context);
  value.assertLive(slot.subject);
  throw mismatch('ERR_DTYPE', slot.subject, type.name, value.dtype, CAST_FIRST);
}

export function checkOverlap({ slots }: ParameterList, values: readonly Argument[]): void {
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index] as Slot;
    if (!slot.isWritten) continue;
    const written = values[index] as Region | undefined;
    if (!written) continue;
    for (let otherIndex = 0; otherIndex < slots.length; otherIndex++) {
      const other = values[otherIndex];
      if (otherIndex === index || typeof other !== 'object' || other.block !== written.block) continue;
      checkAlias(slot, written, slots[otherIndex] as Slot, other);
    }
  }
}

function checkAlias(slot: Slot, written: Region, otherSlot: Slot, other: Region): void {
  if (!written.overlaps(other)) return;
  const { name } = otherSlot;
  const mayAlias = slot.mayAlias.includes(name) || otherSlot.mayAlias.includes(slot.name);
  if (mayAlias && written.isSameMemoryAs(other)) return;
  const remedy = mayAlias ? `Pass exactly ${name}, or separate memory.` : 'Pass separate memory.';
  throw new WarpdockError('ERR_OVERLAP', `${slot.subject} overlaps ${name}. ${remedy}`);
}
