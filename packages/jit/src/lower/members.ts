// `value.name` and `value[index]`.
import type { Node } from 'acorn';
import { storageTypeOf } from '../ir/program.js';
import { constant, isFloat, type Register, TRUE, type Type } from '../ir/registers.js';
import { BUILT_INS } from '../numbers/functions.js';
import { INT32 } from '../numbers/kinds.js';
import { forStep, literal, registerAs, type Scalar, scalar } from '../numbers/scalar.js';
import { fromStorage } from '../numbers/storage.js';
import { unknownMember, unknownName } from '../source/remedies.js';
import type { Context } from './context.js';
import { blend } from './leaves.js';
import { describe, type List, presenceOf, type Row, UNDEFINED, type Unknown, type Value } from './values.js';

export function memberOf(context: Context, object: Value, name: string, at: Node): Value {
  if (object.form === 'namespace' || object.form === 'built-in') {
    const member = BUILT_INS.get(`${object.name}.${name}`);
    if (!member) throw context.error(at, unknownName(`${object.name}.${name}`));
    return member;
  }
  if (object.form === 'object') {
    const field = object.fields.get(name);
    if (!field) throw context.error(at, `${describe(object)} has no ${name}. Check the spelling.`);
    return field;
  }
  if (name !== 'length') throw context.error(at, unknownMember(name));
  if (object.form === 'unknown') {
    deeper(object);
    return scalar(INT32, { type: 's32' });
  }
  if (object.form === 'list') return { ...literal(object.items.length), present: object.present };
  if (object.form === 'row') return { ...(object.lengths[0] as Scalar), present: object.present };
  throw notAnArray(context, object, at);
}

export function elementOf(context: Context, array: Value, index: Scalar, at: Node): Value {
  if (array.form === 'unknown') return deeper(array);
  if (array.form === 'row') return elementOfRow(context, array, index);
  if (array.form === 'list') return itemOfList(context, array, index, at);
  if (array.form === 'undefined') return UNDEFINED;
  throw notAnArray(context, array, at);
}

function notAnArray(context: Context, value: Value, at: Node): Error {
  const problem = `expected an array, got ${describe(value)}.`;
  if (value.form !== 'scalar') return context.error(at, `${problem} Name an object's field, as in point.x.`);
  if (context.compilation.definition.root.source.subject === 'elementwise') {
    return context.error(
      at,
      `${problem} An elementwise function sees one element at a time. Use grid to index a buffer.`,
    );
  }
  return context.error(at, `${problem} Pass a buffer with as many axes as it is given indices.`, 'ERR_SHAPE');
}

function deeper(value: Unknown): Unknown {
  const { ranks, parameter } = value;
  const depth = value.depth + 1;
  ranks[parameter] = Math.max(ranks[parameter] ?? 0, depth);
  return { ...value, depth };
}

/** As in JavaScript, only a whole number from 0 up to the length names an element. */
function checkedIndex(
  context: Context,
  given: Scalar,
  length: Register,
): { position: Register; isValid: Register } {
  const { builder } = context;
  const index = forStep(given);
  const { type } = index.register;
  const wideType: Type = type === 's64' || type === 'u64' ? 's64' : length.type;
  const whole = registerAs(context, index, wideType);
  let isValid = builder.and(
    presenceOf(given),
    builder.compute('isWithin', whole, builder.convert(length, wideType)),
  );
  if (isFloat(type))
    isValid = builder.and(isValid, builder.compute('equal', builder.convert(whole, type), index.register));
  return { position: builder.convert(whole, length.type), isValid };
}

function elementOfRow(context: Context, row: Row, index: Scalar): Value {
  const { builder } = context;
  const [{ register: length }, ...lengths] = row.lengths as [Scalar, ...Scalar[]];
  const { position, isValid } = checkedIndex(context, index, length);
  const offset =
    row.offset.constant === 0n
      ? position
      : builder.compute('add', builder.compute('multiply', row.offset, length), position);
  const inner = { ...row, lengths, offset, present: builder.and(presenceOf(row), isValid) };
  return lengths.length > 0 ? inner : read(context, inner);
}

/** For a row with no axes left. */
export function read(context: Context, row: Row): Scalar {
  const { builder } = context;
  const [bits, present] = [{ type: storageTypeOf(row.dtype) }, presenceOf(row)];
  builder.emit({ kind: 'read', input: row.input, target: bits, operands: [row.offset, present] });
  const value = fromStorage(context, row.dtype, bits);
  if (value.kind.name === 'boolean') return { ...value, present };
  if (value.kind.name !== 'float') return { ...value, present, unchecked: value.register };
  const register = builder.select(present, value.register, constant(context.settings.floatType, Number.NaN));
  return { ...value, register, present, unchecked: value.register };
}

function itemOfList(context: Context, list: List, index: Scalar, at: Node): Value {
  const { builder } = context;
  const { items } = list;
  if (index.constant !== undefined) return items[Number(index.constant)] ?? UNDEFINED;
  const { position, isValid } = checkedIndex(context, index, constant('s32', items.length));
  const { kind } = index;
  const isAlwaysValid =
    kind.name === 'integer' && kind.least >= 0n && kind.greatest < items.length && presenceOf(index) === TRUE;
  const choose = (condition: Register, yes: Value, no: Value): Value => {
    context.enter(at);
    context.leave();
    const chosen = blend(context, condition, yes, no);
    if (!chosen) throw context.conflict(at, no, yes);
    return chosen;
  };
  const item = items
    .slice(1)
    .reduce(
      (otherwise, candidate, before) =>
        choose(builder.compute('equal', position, constant('s32', before + 1)), candidate, otherwise),
      items[0] ?? UNDEFINED,
    );
  return choose(isAlwaysValid ? TRUE : isValid, item, UNDEFINED);
}
