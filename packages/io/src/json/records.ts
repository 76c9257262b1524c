import { checkColumnCount, pickColumns, unknownNames } from '../columns/pick.js';
import type { Request } from '../contents.js';
import { badFile, quote } from '../errors.js';
import type { Refusal } from '../host/cell.js';
import type { HostBatch } from '../host/column.js';
import { requestedKind } from '../options.js';
import { ColumnBuilder, type Kind } from '../text/column-builder.js';
import type { JsonTokens, Reader } from './tokens.js';

/** JSON has no words for these, so they are written as strings. */
const SPECIAL_FLOAT = /^"(NaN|-?Infinity)"$/;
const PLURALS: Record<Kind, string> = {
  number: 'numbers',
  bool: 'booleans',
  time: 'times',
  text: 'text',
  list: 'lists',
};

/** Reads objects as the rows of a table. The members of an inner object are columns with names such as "outer.inner". */
export class JsonRecords {
  /** Complete batches, for the reader to take. */
  readonly ready: HostBatch[] = [];
  /** Set it to have the next record end a batch. */
  isBatchDue = false;
  #builders = new Map<string, ColumnBuilder>();
  /** Numbers and ranges in `columns` count the names of the first batch, so until that ends every column is read. */
  #picked: ColumnBuilder[] | undefined;
  readonly #seen = new Set<string>();
  #rows = 0;
  #takenRows = 0;

  constructor(
    private readonly tokens: JsonTokens,
    private readonly request: Request,
  ) {}

  *read(first: string): Reader {
    this.tokens.expect(first, '{');
    yield* this.#readObject('', 1);
    this.#rows++;
    if (this.isBatchDue) this.#endBatch();
  }

  finish(): void {
    const { name, options } = this.request;
    if (this.#seen.size === 0 && this.#rows > 0) throw badFile(name, 'its records have no members.');
    this.#endBatch();
    // This refuses a name that no record turned out to have.
    if (options.columns !== undefined && this.#rows > 0) pickColumns(name, options.columns, [...this.#seen]);
  }

  #readObject(prefix: string, depth: number): Reader {
    this.tokens.checkDepth(depth);
    return this.tokens.members((key, first) =>
      first === '{' ? this.#readObject(`${prefix}${key}.`, depth + 1) : this.#readMember(prefix + key, first),
    );
  }

  *#readMember(name: string, first: string): Reader {
    const builder = this.#builderOf(name);
    if (!builder || builder.fault) return yield* this.tokens.skip(first);
    if (builder.rows > this.#rows) throw this.tokens.error(`the record has ${quote(name)} twice`);
    while (builder.rows < this.#rows) builder.addNull();
    if (first === 'null') return builder.addNull();
    const kind = this.#kindOf(first, builder);
    if (!builder.kind) builder.begin(kind);
    if (kind !== builder.kind) {
      this.#fail(builder, `mixes ${PLURALS[builder.kind as Kind]} with ${PLURALS[kind]}`);
      yield* this.tokens.skip(first);
    } else if (kind === 'list') yield* this.#readList(builder);
    else {
      if (!first.startsWith('"')) yield* this.tokens.skip(first);
      const text = first.startsWith('"') ? this.tokens.stringOf(first) : first;
      this.#check(builder, text, builder.add(text));
    }
  }

  /** A dtype that was asked for decides what a single value is, so that numbers can be text, and strings can be numbers. */
  #kindOf(token: string, { name, kind }: ColumnBuilder): Kind {
    if (token === '[') return 'list';
    const wanted = requestedKind(this.request.options, name);
    if (wanted === 'text' || wanted === 'time') return wanted;
    // Among titles, 1776 is one too.
    if (kind === 'text') return kind;
    if (token === 'true' || token === 'false') return 'bool';
    return wanted || !token.startsWith('"') || SPECIAL_FLOAT.test(token) ? 'number' : 'text';
  }

  *#readList(builder: ColumnBuilder): Reader {
    const { tokens } = this;
    const { numbers } = builder;
    let length = 0;
    for (let token = yield; length > 0 || token !== ']'; token = yield) {
      // Most items are numbers, and need nothing more.
      if (numbers.add(token)) {
        const text = SPECIAL_FLOAT.test(token) ? token.slice(1, -1) : token === 'null' ? 'nan' : token;
        if (/^["[{]|^true$|^false$/.test(text))
          this.#fail(builder, 'has a list of something other than numbers');
        yield* tokens.skip(token);
        if (!builder.fault) this.#check(builder, token, numbers.add(text));
      }
      length++;
      const separator = yield;
      if (separator === ']') break;
      if (separator !== ',') tokens.expect(separator, ',', ']');
      if (builder.fault) return yield* tokens.skip(separator, [']']);
    }
    builder.endList(length);
  }

  #builderOf(name: string): ColumnBuilder | undefined {
    if (!this.#seen.has(name)) {
      checkColumnCount(this.request.name, this.#seen.add(name).size);
      if (!this.#picked) this.#builders.set(name, new ColumnBuilder(name, this.request, this.#takenRows));
    }
    return this.#builders.get(name);
  }

  /** A word that is no value at all means that the file is damaged. A value that doesn't fit spoils only its column. */
  #check(builder: ColumnBuilder, text: string, refusal: Refusal | undefined): void {
    if (!refusal) return;
    if (refusal.kind === 'wrongType') throw this.tokens.error(`${quote(text)} ${refusal.reason}`);
    this.#fail(builder, `has ${quote(text)}, which ${refusal.reason}`);
  }

  #fail(builder: ColumnBuilder, reason: string): void {
    builder.fault = { name: builder.name, reason: `${reason} (${this.tokens.place})` };
  }

  #endBatch(): void {
    if (this.request.options.columns !== undefined) this.#picked ??= this.#pick();
    const all = [...this.#builders.values()];
    // Where an inner object is null, it looks like a column of its own.
    const builders =
      this.#picked ??
      all.filter(({ name, kind }) => kind || !all.some((other) => other.name.startsWith(`${name}.`)));
    const taken = new Map(
      [...new Set(builders)].map((builder) => {
        while (!builder.fault && builder.rows < this.#rows) builder.addNull();
        return [builder, builder.take()];
      }),
    );
    this.ready.push({
      rows: this.#rows - this.#takenRows,
      columns: builders.flatMap((builder) => taken.get(builder) ?? []),
    });
    this.#takenRows = this.#rows;
    this.isBatchDue = false;
  }

  #pick(): ColumnBuilder[] {
    const { name: file, purpose, options } = this.request;
    const names = [...this.#seen];
    // If rows may be null, a name may first appear in a later batch.
    if (purpose !== 'array' || options.missing !== undefined || this.#rows === 0)
      names.push(...unknownNames(file, options.columns, names));
    const builders = pickColumns(file, options.columns, names).map((position) => {
      const name = names[position] as string;
      return this.#builders.get(name) ?? new ColumnBuilder(name, this.request);
    });
    this.#builders = new Map(builders.map((builder) => [builder.name, builder]));
    return builders;
  }
}
