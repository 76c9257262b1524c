// A term is a JSON value written as a string: a letter for its type, and then characters that sort as the values do.
// So every comparison asks whether a term lies in some ranges, and one kernel answers them all.

export const MISSING = 'a';
export const NULL = 'b';
/** An object, or an array with nothing in it. It exists, and equals nothing. */
const OTHER = 'c';
const BOOLEAN = 'd';
const NUMBER = 'e';
const STRING = 'f';

/** A filter's strings may be this long. So a stored one that is cut a little later still compares as it would whole. */
export const MAX_STRING_LENGTH = 4096;

const double = new Float64Array(1);
const units = new Uint16Array(double.buffer);

/** A float's bits sort as it does, once a positive one has its sign bit set and a negative one has all bits flipped. */
function numberTerm(value: number): string {
  double[0] = value === 0 ? 0 : value;
  const flip = value < 0 ? 0xffff : 0;
  const unit = (index: number): number => (units[index] as number) ^ flip;
  return NUMBER + String.fromCharCode(unit(3) | (value < 0 ? 0 : 0x8000), unit(2), unit(1), unit(0));
}

export function termOf(value: unknown): string {
  if (typeof value === 'string') return STRING + value.slice(0, MAX_STRING_LENGTH + 1);
  if (typeof value === 'number') return numberTerm(value);
  if (typeof value === 'boolean') return BOOLEAN + Number(value);
  if (value instanceof Date) return STRING + value.toISOString();
  return value === null ? NULL : OTHER;
}

const LONG_NUMBER = /^-?(Infinity|(?=[\d.]{16,300}$)(0|[1-9]\d*)(\.\d+)?)$/;
const bits = new BigInt64Array(double.buffer);

/** An import stores a number as text if a float64 would change it. It must still compare as the number that it is. */
function longNumberTerm(text: string): string | undefined {
  if (!LONG_NUMBER.test(text)) return undefined;
  const near = Number(text);
  if (!Number.isFinite(near)) return numberTerm(near);
  if (text.includes('.')) return String(near) === text.replace(/\.?0+$/, '') ? undefined : numberTerm(near);
  if (Number.isSafeInteger(near)) return undefined;
  if (BigInt(text) === BigInt(near)) return numberTerm(near);
  // It lies between two floats, and so does the lower one's term with a character added.
  double[0] = near;
  if (BigInt(text) < BigInt(near)) bits[0] = (bits[0] as bigint) + (near < 0 ? 1n : -1n);
  return `${numberTerm(double[0])}\x01`;
}

/** The least string that is greater than `term`. */
export const after = (term: string): string => `${term}\0`;

/** The least term of a type, and the least of the next type. */
export function rangeOfType(term: string): [string, string] {
  return [term.charAt(0), String.fromCharCode(term.charCodeAt(0) + 1)];
}

/** The terms of the values at a dotted path. An array stands for its elements. */
export function termsAt(metadata: unknown, path: string): string[] {
  const terms: string[] = [];

  function add(value: unknown): void {
    terms.push(termOf(value));
    const asNumber = typeof value === 'string' && longNumberTerm(value);
    if (asNumber) terms.push(asNumber);
  }

  function visit(value: unknown, rest: string): void {
    if (typeof value !== 'object' || value === null) return;
    const isList = Array.isArray(value);
    if (isList) for (const element of value) if (!Array.isArray(element)) visit(element, rest);
    // A key may itself have dots in it, so each way to split the path is tried.
    for (let dot = rest.indexOf('.'); ; dot = rest.indexOf('.', dot + 1)) {
      const key = dot < 0 ? rest : rest.slice(0, dot);
      if (Object.hasOwn(value, key) && !(isList && key === 'length')) {
        const member = (value as Record<string, unknown>)[key];
        if (dot >= 0) visit(member, rest.slice(dot + 1));
        else if (Array.isArray(member) && member.length > 0) for (const item of member) add(item);
        else add(member);
      }
      if (dot < 0) return;
    }
  }

  visit(metadata, path);
  return terms.length > 0 ? terms : [MISSING];
}
