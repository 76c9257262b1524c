import { type DTypeInfo, dtypeInfo } from '../dtype/dtype.js';
import { checkScalar } from '../dtype/scalar.js';
import { describeValue, mismatch, oneOf } from '../errors/wording.js';
import type { OptionDeclaration } from './declaration.js';

export type ScalarOption = Exclude<OptionDeclaration, { type: 'buffer' }>;
export type OptionValue = number | bigint | boolean | string | readonly number[] | undefined;

const ABI_DTYPES = {
  integer: 'int64',
  number: 'float64',
  integers: 'int64',
  numbers: 'float64',
  uint64: 'uint64',
  boolean: 'bool',
  enum: 'int32',
  dtype: 'int32',
} as const;

export const isListOption = ({ type }: OptionDeclaration): boolean =>
  type === 'integers' || type === 'numbers';

/** The type in which an option, or each number of a list, crosses the C ABI. Undefined if it is the call's. */
export function abiTypeOf(option: ScalarOption): DTypeInfo | undefined {
  return option.type === 'scalar' ? undefined : dtypeInfo(ABI_DTYPES[option.type]);
}

/** An enum or a dtype crosses as its position among the declared values. */
export function abiValueOf(option: ScalarOption, value: OptionValue): number | bigint | undefined {
  if (value === undefined || typeof value === 'bigint') return value;
  if ('values' in option) return (option.values as readonly unknown[]).indexOf(value);
  return option.type === 'integer' || option.type === 'integers' ? BigInt(value as number) : Number(value);
}

export function resolveScalarOption(
  subject: string,
  option: ScalarOption,
  given: unknown,
  callType: DTypeInfo,
): OptionValue {
  const value = given === undefined ? option.default : given;
  if (value === undefined) {
    if ('optional' in option) return undefined;
    throw mismatch('ERR_ARGUMENT', subject, 'a value for this required option', 'none');
  }
  switch (option.type) {
    case 'boolean':
      if (typeof value === 'boolean') return value;
      throw mismatch('ERR_ARGUMENT', subject, 'true or false', describeValue(value));
    case 'enum':
    case 'dtype': {
      if ((option.values as readonly unknown[]).includes(value)) return value as string;
      const code = option.type === 'dtype' ? 'ERR_DTYPE' : 'ERR_ARGUMENT';
      throw mismatch(code, subject, oneOf(option.values), describeValue(value));
    }
    case 'scalar':
    case 'uint64':
      return checkScalar(subject, value, abiTypeOf(option) ?? callType);
    case 'integers':
    case 'numbers': {
      if (option.acceptsNumber && typeof value === 'number') return checkNumber(subject, option, value);
      if (!Array.isArray(value)) {
        const expected = `${option.acceptsNumber ? 'a number or ' : ''}an array of ${option.type}`;
        throw mismatch('ERR_ARGUMENT', subject, expected, describeValue(value));
      }
      return [...value].map((item, index) => checkNumber(subject, option, item, index));
    }
    default:
      return checkNumber(subject, option, value);
  }
}

/** `index` is given for an item of a list. */
function checkNumber(
  subject: string,
  { type, min, max }: { readonly type: string; readonly min?: number; readonly max?: number },
  value: unknown,
  index?: number,
): number {
  const isInteger = type === 'integer' || type === 'integers';
  const isOfType = isInteger ? Number.isSafeInteger(value) : typeof value === 'number';
  const number = value as number;
  if (isOfType && (min === undefined || number >= min) && (max === undefined || number <= max)) return number;
  const expected = [
    isInteger ? 'an integer' : 'a number',
    min === undefined ? '' : ` from ${min}`,
    max === undefined ? '' : ` up to ${max}`,
  ].join('');
  throw mismatch(
    typeof value === 'number' ? 'ERR_RANGE' : 'ERR_ARGUMENT',
    index === undefined ? subject : `${subject}[${index}]`,
    expected,
    describeValue(value),
  );
}
