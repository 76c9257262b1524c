// A function's text, its syntax tree, and errors that point into it.
import { type ErrorCode, WarpdockError } from '@warpdock/core';
import { describeKernel } from '@warpdock/core/extend';
import { type Function as FunctionNode, getLineInfo, parseExpressionAt, tokenizer, tokTypes } from 'acorn';
import { LIMITS } from './limits.js';
import { notAFunctionOfNumbers } from './remedies.js';

export interface Source {
  /** How errors name it, such as "elementwise" or "elementwise helper cdf". */
  readonly subject: string;
  readonly text: string;
}

export interface ParsedFunction {
  readonly source: Source;
  readonly node: FunctionNode;
}

/** What `kernel` has made. The other kinds of kernel are known by their declarations. */
export const KERNELS = new WeakSet<object>();

/** The source of each function that stands in for one of another thread. */
export const STAND_INS = new WeakMap<object, string>();

/** Minified code is one long line, so only this much is shown on each side of the caret. */
const SHOWN = 60;
const OPTIONS = { ecmaVersion: 'latest' } as const;

export function errorAt(
  source: Source,
  offset: number,
  message: string,
  code: ErrorCode = 'ERR_COMPILE',
): WarpdockError {
  return new WarpdockError(code, `${source.subject}: ${message}\n${excerptAt(source, offset)}`);
}

/** The line, and a second one with a caret under the place. */
export function excerptAt({ text }: Source, offset: number): string {
  const { line, column } = getLineInfo(text, offset);
  const before = text.slice(offset - Math.min(column, SHOWN), offset);
  const [after = ''] = text.slice(offset, offset + SHOWN).split(/[\n\r\u2028\u2029]/, 1);
  const shown = `${column > SHOWN ? '…' : ''}${before}`;
  const caret = `${shown.replace(/[^\t]/gu, ' ')}^`;
  return `  ${line} | ${shown}${after}\n  ${' '.repeat(String(line).length)} | ${caret}`;
}

/** The function's own `toString` is not called, since that would run the user's code. */
export function textOf(fn: unknown): string {
  return typeof fn === 'string' ? fn : (STAND_INS.get(fn as object) ?? Function.prototype.toString.call(fn));
}

export function parseFunction(subject: string, fn: unknown): ParsedFunction {
  const kernel = describeKernel(fn)?.declaration.name ?? (KERNELS.has(fn as object) && 'this');
  if (kernel) throw new WarpdockError('ERR_COMPILE', `${subject}: ${notAFunctionOfNumbers(kernel)}`);
  const text = textOf(fn);
  if (text.length > LIMITS.characters) {
    const message = `the source has ${text.length} characters, and the limit is ${LIMITS.characters}.`;
    throw errorAt({ subject, text }, 0, `${message} Split it into several kernels.`);
  }
  if (/^function[^(]*\(\) \{\s*\[native code\]\s*\}$/.test(text)) {
    throw errorAt(
      { subject, text },
      0,
      'a built-in or bound function has no source. Wrap it, as in (x) => Math.sin(x).',
    );
  }
  // A method's text, such as `cdf(x) { … }`, is a function only once it has the keyword.
  const isMethod = typeof fn !== 'string' && /^(?!(function|async)\b)[\p{ID_Continue}$]+\s*\(/u.test(text);
  const source = { subject, text: isMethod ? `function ${text}` : text };
  const node = parseWhole(source);
  if (node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression') return { source, node };
  throw errorAt(source, node.start, 'expected a function, such as (a, b) => a + b.');
}

function parseWhole(source: Source): ReturnType<typeof parseExpressionAt> {
  const { text } = source;
  let node: ReturnType<typeof parseExpressionAt>;
  try {
    node = parseExpressionAt(text, 0, OPTIONS);
  } catch (error) {
    const { message, pos } = error as SyntaxError & { pos?: number };
    if (/stack/.test(message)) throw errorAt(source, pos ?? 0, tooDeep());
    throw errorAt(source, pos ?? 0, `this is not valid JavaScript: ${message.replace(/ \(\d+:\d+\)$/, '')}.`);
  }
  if (!endsAt(text, node.end))
    throw errorAt(source, node.end, 'expected one function, and nothing after it.');
  return node;
}

function endsAt(text: string, offset: number): boolean {
  try {
    return [...tokenizer(text.slice(offset), OPTIONS)].every(
      ({ type }) => type === tokTypes.semi || type === tokTypes.parenR,
    );
  } catch {
    return false;
  }
}

export function tooDeep(): string {
  return `this is nested more than ${LIMITS.nesting} deep. Give some of its parts names, with const.`;
}
