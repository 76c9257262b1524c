// `scanJson` for a first piece, with regular expressions and JavaScript's own parsers.
import { JSON_EXPECTS, JSON_FAULTS, JSON_LIMITS, JSON_TOKENS, type JsonState } from './tape.js';

/** The text has a character for each byte. */
const BLANK = '[ \\t-\\r]|\\xc2\\xa0|\\xef\\xbb\\xbf';
const TOKEN = new RegExp(
  `(?:${BLANK})*([[\\]{},:]|"(?:[^"\\\\\\n]|\\\\[^\\n])*(")?|(?:(?!${BLANK})[^[\\]{},:"])+|$)`,
  'y',
);
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const BRACKETS = { '[': 'openArray', '{': 'openObject', ']': 'closeArray', '}': 'closeObject' } as const;

type Token = [kind: keyof typeof JSON_TOKENS, value?: bigint];

function wordOf(word: string): Token {
  if (word === 'null' || word === 'true' || word === 'false') return [word];
  if (!NUMBER.test(word) || !Number.isFinite(Number(word)) || /^-0+$/.test(word)) return ['word'];
  if (/[.e]/i.test(word)) return ['float', new BigUint64Array(Float64Array.of(Number(word)).buffer)[0]];
  const value = BigInt(word);
  if (value === BigInt.asIntN(64, value)) return ['integer', value];
  return value === BigInt.asUintN(64, value) ? ['unsigned', value] : ['word'];
}

/** Writes the decoded bytes over the escaped ones. */
function stringOf(inner: Buffer): Token {
  if (!inner.includes('\\')) return ['string', BigInt(inner.length)];
  try {
    const decoded = inner.toString('latin1').replace(/(\\u....)+|\\./gs, (escapes) => {
      const characters: string = JSON.parse(`"${escapes}"`);
      if (/\p{Surrogate}/u.test(characters)) throw new RangeError('Half of a pair');
      return Buffer.from(characters).toString('latin1');
    });
    return ['string', BigInt(inner.write(decoded, 'latin1'))];
  } catch {
    return ['badString'];
  }
}

export function scanSlowly(bytes: Uint8Array, room: number, isLast: boolean) {
  const buffer = Buffer.from(bytes);
  const text = buffer.toString('latin1');
  const [tokens, open, keys]: [number[], string[], string[]] = [[], [], []];
  let [expects, fault, used]: [JsonState['expects'], JsonState['fault'], number] = ['value', 'none', 0];
  for (TOKEN.lastIndex = 0; tokens.length < 4 * room; used = TOKEN.lastIndex) {
    const [, word = '', closingQuote] = TOKEN.exec(text) ?? [];
    const isString = word.startsWith('"');
    const isMark = /^[[\]{},:]$/.test(word);
    used = TOKEN.lastIndex - word.length;
    const isCut =
      !isMark &&
      !closingQuote &&
      (isString ? /^\\?$/ : /^$/).test(text.slice(TOKEN.lastIndex, TOKEN.lastIndex + 2));
    if (word === '' || (isCut && !isLast)) break;
    const closer = open.at(-1) === '{' ? '}' : ']';
    const isKey: boolean = expects.startsWith('key') && isString;
    const isAllowed =
      word === ','
        ? expects === 'commaOrClose'
        : word === ':'
          ? expects === 'colon'
          : word === ']' || word === '}'
            ? word === closer && expects.endsWith('OrClose')
            : isKey || expects.startsWith('value');
    if (isString && !closingQuote) fault = 'openString';
    else if (!isAllowed) fault = 'unexpected';
    else if ((word === '[' || word === '{') && open.length === JSON_LIMITS.depth) fault = 'tooDeep';
    if (fault !== 'none') break;

    if (word === '[' || word === '{') open.push(word);
    if (word === closer) open.pop();
    const next = {
      '[': 'valueOrClose',
      '{': 'keyOrClose',
      ':': 'value',
      ',': closer === '}' ? 'key' : 'value',
    } as const;
    expects =
      isMark && word !== closer
        ? next[word as '[']
        : isKey
          ? 'colon'
          : open.length > 0
            ? 'commaOrClose'
            : 'value';
    if (word === ',' || word === ':') continue;
    if (isKey && !keys.includes(word)) keys.push(word);
    const [start, length] = isString ? [used + 1, word.length - 2] : [used, word.length];
    const [kind, value = 0n]: Token = isMark
      ? [BRACKETS[word as '[']]
      : isKey
        ? ['key', BigInt(keys.indexOf(word))]
        : isString
          ? stringOf(buffer.subarray(start, start + length))
          : wordOf(word);
    tokens.push(start, 16 * length + JSON_TOKENS[kind], ...new Uint32Array(BigUint64Array.of(value).buffer));
  }
  const lines = text.slice(0, used).split('\n');
  const objects = open.reduce((bits, bracket) => 2n * bits + BigInt(bracket === '{'), 0n);
  const column = (lines.at(-1) as string).replace(/[\x80-\xbf]/g, '').length;
  const state = [
    open.length,
    BigInt.asIntN(64, objects),
    JSON_EXPECTS.indexOf(expects),
    JSON_FAULTS.indexOf(fault),
    used,
    lines.length - 1,
    column,
  ];
  return { tokens, count: [tokens.length / 4], text: Uint8Array.from(buffer), state: state.map(BigInt) };
}
