// Reads the inputs of one call, and settles the dtype of those that state none.
import { type Context, type DeviceBuffer, type DType, WarpdockError } from '@warpdock/core';
import type { InputDeclaration, KernelDescriptor } from '@warpdock/core/extend';
import { type Column, readArray } from '@warpdock/io';
import { type InputKind, isBinaryArray } from '../files/formats.js';
import { kindOf, type ReadFlags, readOptionsFor } from '../files/read-flags.js';
import { replayable } from '../files/replay.js';
import type { Source } from '../files/source.js';
import { withProgress } from '../progress.js';
import { repeated } from '../repeat.js';
import { widestOf } from '../widest.js';
import { mayWrap, originsOf, takesCodes } from './effects.js';
import { findRounding, type Rounding, refuseRoundedIntegers } from './integers.js';
import { readKeys, readText, withCommonLabels } from './keys.js';
import { asFloats, dtypeForMedia } from './media.js';

export type Request = Pick<InputDeclaration, 'name' | 'kind' | 'dtype' | 'dtypes'> & {
  readonly word: string;
  readonly source: Source;
};

/** Inputs that may state a dtype are read first, so that inputs of text can be given the same dtype. */
const READING_ORDER: readonly InputKind[] = [
  'array',
  'columns',
  'media',
  'unknown',
  'json',
  'raw',
  'records',
  'delimited',
  'literal',
];
const TEXT_KINDS: readonly InputKind[] = ['json', 'records', 'delimited'];

/** For text, when nothing else gives the call a dtype. */
export function fallbackDtype(dtypes: readonly DType[]): DType | undefined {
  return (['float64', 'float32'] as const).find((dtype) => dtypes.includes(dtype)) ?? dtypes[0];
}

export function takesShape({ source, kind }: Request, flags: ReadFlags): boolean {
  return kindOf(source, flags) === 'raw' || (source.kind === 'literal' && kind === 'inout');
}

const hasCallDtype = ({ dtype, dtypes }: Request): boolean => !dtype && !dtypes;

export class InputReader {
  constructor(
    private readonly context: Context,
    private readonly descriptor: KernelDescriptor,
    private readonly flags: ReadFlags,
  ) {}

  /** By the inputs' names. */
  async readAll(given: readonly Request[]): Promise<Map<string, Column>> {
    const rank = ({ source }: Request): number => READING_ORDER.indexOf(source.kind);
    const requests = given
      .map((request) =>
        this.#isOpen(request) ? { ...request, source: replayable(request.source) } : request,
      )
      .sort((a, b) => rank(a) - rank(b));
    const columns = await this.#readInTurn(requests, fallbackDtype(this.descriptor.declaration.dtypes));
    const peers = requests.filter(hasCallDtype);
    const [text, numbers] = [true, false].map((isText) =>
      peers.find(({ name }) => Boolean(columns.get(name)?.labels) === isText),
    );
    if (text && numbers)
      throw new WarpdockError(
        'ERR_DTYPE',
        `${text.source.label}: the input ${text.name} is text, and ${numbers.name} is numbers. Give text for both, or numbers for both.`,
      );
    if (!text) return columns;
    const shared = withCommonLabels(peers.map(({ name }) => columns.get(name) as Column));
    return new Map([...columns, ...peers.map(({ name }, index) => [name, shared[index] as Column] as const)]);
  }

  /** Whether it is for its contents to say what it is read as. */
  #isOpen(request: Request): boolean {
    const isTable = !isBinaryArray(kindOf(request.source, this.flags));
    return hasCallDtype(request) && !this.flags.dtype && isTable;
  }

  async #readInTurn(requests: readonly Request[], fallback: DType | undefined): Promise<Map<string, Column>> {
    const { runTime } = this.descriptor;
    const columns = new Map<string, Column>();
    /** The input that has given the call its dtype. */
    let lead: { source: Source; dtype: DType } | undefined;
    for (const request of requests) {
      const { name, source, dtypes } = request;
      // A lone number beside a narrow float is rounded as a kernel's numbers are.
      const isRounded = lead !== undefined && lead.dtype !== 'float64' && !request.word.includes('[');
      let column =
        kindOf(source, this.flags) === 'media'
          ? { values: await this.#readMedia(request, lead?.dtype) }
          : dtypes
            ? await this.#readWithOwnDtype(request, dtypes)
            : await this.#readNumbersOrText(request, lead?.dtype ?? fallback, isRounded);
      const rounding = await this.#roundingIn(request, column);
      if (rounding && runTime) {
        column.values.dispose();
        column = { values: await this.#read(request, this.#exactDtype(source, rounding)) };
      } else if (rounding) {
        // Text that has led to this dtype can be read again in a wider one, unless it states its own.
        const isStated =
          lead && (lead.dtype !== fallback || !TEXT_KINDS.includes(kindOf(lead.source, this.flags)));
        const exact = this.#exactDtype(source, rounding, isStated ? lead?.source : undefined);
        for (const { values } of [column, ...columns.values()]) values.dispose();
        return this.#readInTurn(requests, exact);
      }
      // Where dtypes may be mixed, text beside an integer input may still have fractions.
      const { dtype } = column.values;
      if (hasCallDtype(request) && !column.labels && (!runTime || dtype.includes('float')))
        lead ??= { source, dtype };
      columns.set(name, column);
    }
    return columns;
  }

  async #readMedia(request: Request, lead: DType | undefined): Promise<DeviceBuffer> {
    const { context, descriptor, flags } = this;
    const { source, dtypes = descriptor.declaration.dtypes } = request;
    const given = request.dtypes ? undefined : (request.dtype ?? flags.dtype);
    // io checks that each value fits an integer dtype, which a cast doesn't.
    const dtype = given?.includes('float') ? undefined : given;
    const stored = await withProgress('Reading', source.label, (onProgress) =>
      readArray(context, source.input, { ...readOptionsFor(source, flags), dtype, cast: true, onProgress }),
    );
    const shared = hasCallDtype(request) && !descriptor.runTime ? lead : undefined;
    return asFloats(stored, given ?? dtypeForMedia(descriptor, stored.dtype, dtypes, shared));
  }

  async #roundingIn(request: Request, { values }: Column): Promise<Rounding | undefined> {
    const { source } = request;
    if (!this.#isOpen(request) || !TEXT_KINDS.includes(kindOf(source, this.flags))) return undefined;
    return findRounding(values, source, readOptionsFor(source, this.flags));
  }

  /** The dtype to read the text in again, where the call can simply have that one. `typed` is an input that forbids it. */
  #exactDtype({ label }: Source, { integer, dtype, exactDtype }: Rounding, typed?: Source): DType {
    const { descriptor } = this;
    const { name, dtypes } = descriptor.declaration;
    const refusal = (remedy: string): WarpdockError =>
      new WarpdockError(
        'ERR_RANGE',
        `${label}: ${dtype} can't hold ${integer} exactly. ${remedy} To have it rounded, pass --dtype ${dtype}.`,
      );
    if (!exactDtype) throw refusal('No dtype holds all of its values.');
    if (!dtypes.includes(exactDtype)) throw refusal(`${name} doesn't take ${exactDtype}, which can.`);
    if (typed)
      throw refusal(
        `It is read as ${dtype} because ${typed.label} is. To keep it, convert that file with \`warpdock convert --dtype ${exactDtype}\`.`,
      );
    if (exactDtype !== 'float64' && mayWrap(descriptor, exactDtype))
      throw refusal(
        `To keep it, pass --dtype ${exactDtype}, in which a result that is too large wraps around.`,
      );
    return exactDtype;
  }

  async #readNumbersOrText(request: Request, dtype: DType | undefined, isRounded: boolean): Promise<Column> {
    const { source } = request;
    try {
      return { values: await this.#read(request, dtype, isRounded) };
    } catch (error) {
      const mayBeText =
        (error as WarpdockError).code === 'ERR_FILE' &&
        source.kind !== 'literal' &&
        this.#isOpen(request) &&
        takesCodes(this.descriptor);
      const text = mayBeText && (await readText(this.context, source, readOptionsFor(source, this.flags)));
      if (!text) throw error;
      return text;
    }
  }

  /**
   * Reads text in the widest of the input's dtypes. If those include both int64 and float64, the values decide between
   * them, so that large integer keys stay distinct.
   */
  async #readWithOwnDtype(request: Request, dtypes: readonly DType[]): Promise<Column> {
    const {
      context,
      descriptor: { declaration },
      flags,
    } = this;
    const { name, source, word } = request;
    const takesAny = dtypes.includes('int64') && dtypes.includes('float64');
    if (!takesAny || ['array', 'raw', 'literal'].includes(kindOf(source, flags))) {
      const hasFloats = takesAny && source.kind === 'literal' && /[.en]/i.test(word);
      return { values: await this.#read(request, hasFloats ? 'float64' : widestOf(dtypes)) };
    }
    const column = await withProgress('Reading', source.label, (onProgress) =>
      readKeys(context, source, { ...readOptionsFor(source, flags), onProgress }),
    );
    if (!column.labels) return column;
    if (
      Object.keys(declaration.outputs ?? {}).some((output) => originsOf(declaration, output).includes(name))
    )
      return withCommonLabels([column])[0] as Column;
    throw new WarpdockError(
      'ERR_DTYPE',
      `${source.label}: the input ${name} takes numbers, and this column holds text.`,
    );
  }

  async #read(request: Request, defaultDtype: DType | undefined, isRounded = false): Promise<DeviceBuffer> {
    const { context, flags } = this;
    const { source } = request;
    const { input, label } = source;
    const dtype = request.dtypes ? undefined : (request.dtype ?? flags.dtype);
    const shape = takesShape(request, flags) ? flags.shape : undefined;
    if (source.kind === 'literal') {
      const buffer = await readArray(context, input, { name: label, dtype, defaultDtype, format: 'json' });
      if (!dtype && !isRounded) refuseRoundedIntegers(request.name, request.word, buffer);
      if (!shape) return buffer;
      return buffer.length === 1 ? repeated(buffer, shape) : buffer.reshape(shape);
    }
    const options = { ...readOptionsFor(source, flags), dtype, defaultDtype, shape };
    return withProgress('Reading', label, (onProgress) =>
      readArray(context, input, { ...options, onProgress }),
    );
  }
}
