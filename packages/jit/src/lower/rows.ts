// Indexing a buffer, a shared array or a local one, and reading and writing its elements.
import type { Node } from 'acorn';
import type { Memory, Site } from '../ir/memory.js';
import { constant, isFloat, type Register, TRUE, type Type } from '../ir/registers.js';
import { fitsIn, INT32 } from '../numbers/kinds.js';
import { forStep, registerAs, type Scalar } from '../numbers/scalar.js';
import { fromStorage, toElement } from '../numbers/storage.js';
import type { Context } from './context.js';
import { presenceOf, type Row } from './values.js';

/** As in JavaScript, only a whole number from 0 up to the length names an element. */
export function checkedIndex(
  context: Context,
  given: Scalar,
  { register: length, constant: known }: Scalar,
): { position: Register; isValid: Register } {
  const { builder } = context;
  const index = forStep(given);
  const { kind, register } = index;
  const isNatural = kind.name === 'integer' && kind.least >= 0n && kind.greatest < 2n ** 63n;
  const isShort = kind.name === 'integer' && !isNatural && fitsIn(kind, INT32);
  const wideType: Type =
    !isShort && (register.type === 's64' || register.type === 'u64') ? 's64' : length.type;
  const whole = registerAs(context, index, wideType);
  const isAlwaysInside = isNatural && known !== undefined && kind.greatest < Number(known);
  // With `less`, the check is the very test that a loop or a thread's `if` has usually made. But the checks of a stencil's
  // neighbouring elements can be shared only if they are all alike.
  const mayRepeat = isNatural && (context.loopDepth > 0 || context.compilation.definition.kind === 'kernel');
  const isInside = isAlwaysInside
    ? TRUE
    : builder.compute(mayRepeat ? 'less' : 'isWithin', whole, builder.convert(length, wideType));
  const isWhole = isFloat(register.type)
    ? builder.compute('equal', builder.convert(whole, register.type), register)
    : TRUE;
  return {
    position: builder.convert(whole, length.type),
    isValid: builder.and(builder.and(presenceOf(given), isInside), isWhole),
  };
}

/** What is left after one more index. With no axes left, it is the place of one element. */
export function indexRow(context: Context, row: Row, index: Scalar): Row {
  const { builder } = context;
  const [length, ...lengths] = row.lengths as [Scalar, ...Scalar[]];
  const { position, isValid } = checkedIndex(context, index, length);
  if (row.array.space === 'local' && index.constant !== undefined)
    context.constantIndices.push(index.constant);
  const offset =
    row.offset.constant === 0n
      ? position
      : builder.compute('add', builder.compute('multiply', row.offset, length.register), position);
  const indices = context.compilation.purpose === 'check' ? [...row.indices, index] : row.indices;
  return { ...row, lengths, offset, indices, present: builder.and(presenceOf(row), isValid) };
}

export interface Place {
  readonly memory: Memory;
  readonly offset: Register;
  readonly guard: Register;
  readonly site: Site;
}

/** For a row with no axes left. `verb` says what is done with it. */
export function placeOf(context: Context, row: Row, at: Node, verb: 'reads' | 'writes'): Place {
  const { array, name } = row;
  const { source, start } = context.siteOf(at);
  const site = { source, start, array: { name, shape: array.shape } };
  const guard = context.faults.watch(row, site, verb);
  const { memory, offset } = array.locate(context, row.which, row.offset);
  return { memory, offset, guard, site };
}

/** The value of the bits that an access gave, which are 0 where its guard is false. */
export function valueAt(context: Context, { memory, guard: present }: Place, bits: Register): Scalar {
  const value = fromStorage(context, memory.dtype, bits);
  if (value.kind.name === 'boolean') return { ...value, present };
  if (value.kind.name !== 'float') return { ...value, present, unchecked: value.register };
  const nan = constant(context.settings.floatType, Number.NaN);
  return {
    ...value,
    register: context.builder.select(present, value.register, nan),
    present,
    unchecked: value.register,
  };
}

export function read(context: Context, row: Row, at: Node): Scalar {
  const place = placeOf(context, row, at, 'reads');
  return valueAt(context, place, context.builder.read(place.memory, place.offset, place.guard, place.site));
}

export function write(context: Context, row: Row, value: Scalar, at: Node): void {
  if (row.array.space === 'global') context.checkMayWrite(at);
  const { memory, offset, guard, site } = placeOf(context, row, at, 'writes');
  context.builder.write(memory, offset, guard, toElement(context, memory.dtype, value), site);
}
