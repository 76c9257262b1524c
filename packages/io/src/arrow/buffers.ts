// Where each column of a batch lies in the file. That is worked out first, so that its buffers can be read ahead, and in pieces.
import { type DataType, type MetadataVersion, Type, type Vector } from 'apache-arrow';
import { BufferRegion, FieldNode, type RecordBatch } from 'apache-arrow/ipc/metadata/message';
import { VectorLoader } from 'apache-arrow/visitor/vectorloader';

export interface StoredColumn {
  readonly type: DataType;
  readonly nodes: FieldNode[];
  /** A buffer that isn't needed, such as the bitmap of a column without nulls, has the length 0 here. */
  readonly buffers: BufferRegion[];
  readonly variadicBufferCounts: number[];
}

const NO_BYTES = new Uint8Array(0);
const NO_REGION = new BufferRegion(0, 0);

/** Goes through a batch's columns as apache-arrow would load them, and notes what each one takes. */
export class Surveyor extends VectorLoader {
  #column!: StoredColumn;

  constructor({ nodes, buffers, variadicBufferCounts }: RecordBatch, version: MetadataVersion) {
    if (variadicBufferCounts.some((count) => count > buffers.length))
      throw new Error('a column promises more buffers than its batch has');
    super(NO_BYTES, nodes, buffers, new Map(), version, variadicBufferCounts);
  }

  /** Call it for each column in turn. */
  next(type: DataType): StoredColumn {
    this.#column = { type, nodes: [], buffers: [], variadicBufferCounts: [] };
    this.visit(type);
    return this.#column;
  }

  protected override nextFieldNode(): FieldNode {
    const node = super.nextFieldNode();
    this.#column.nodes.push(node);
    return node;
  }

  protected override nextBufferRange(): BufferRegion {
    this.#column.buffers.push(NO_REGION);
    return super.nextBufferRange();
  }

  protected override nextVariadicBufferCount(): number {
    const count = super.nextVariadicBufferCount();
    this.#column.variadicBufferCounts.push(count);
    return count;
  }

  protected override readData(_type: DataType, region = this.nextBufferRange()): Uint8Array {
    if (!region) throw new Error('a column promises more buffers than its batch has');
    this.#column.buffers.splice(-1, 1, region);
    return NO_BYTES;
  }
}

/** Makes a column's array from the contents of its buffers. Those that aren't given are empty. */
export class Assembler extends VectorLoader {
  #index = -1;

  constructor(
    { nodes, buffers, variadicBufferCounts }: StoredColumn,
    private readonly contents: readonly Uint8Array[],
    dictionaries: Map<number, Vector>,
    version: MetadataVersion,
  ) {
    super(NO_BYTES, nodes, buffers, dictionaries, version, variadicBufferCounts);
  }

  protected override nextBufferRange(): BufferRegion {
    this.#index++;
    return super.nextBufferRange();
  }

  protected override readData(_type: DataType, _region = this.nextBufferRange()): Uint8Array {
    return this.contents[this.#index] ?? NO_BYTES;
  }
}

/** For a column whose rows are all of one size: the bits that a row takes in each of its buffers. */
export function rowBitsOf({ type, nodes }: StoredColumn, rows: number): number[] | undefined {
  if (nodes[0]?.length !== rows) return undefined;
  if (type.typeId !== Type.FixedSizeList) {
    const bits = valueBitsOf(type);
    return bits ? [1, bits] : undefined;
  }
  const size: number = Reflect.get(type, 'listSize');
  const bits = valueBitsOf(type.children[0]?.type);
  return bits && size > 0 && nodes[1]?.length === rows * size ? [1, size, size * bits] : undefined;
}

function valueBitsOf(type: DataType): number | undefined {
  const { bitWidth = 0, precision = 0, unit } = type as unknown as Record<string, number>;
  switch (type.typeId) {
    case Type.Bool:
      return 1;
    case Type.Int:
    case Type.Time:
      return [8, 16, 32, 64].includes(bitWidth) ? bitWidth : undefined;
    case Type.Float:
      return [16, 32, 64][precision];
    case Type.Date:
      return unit === 0 ? 32 : 64;
    case Type.Timestamp:
    case Type.Duration:
      return 64;
    case Type.Dictionary:
      return valueBitsOf(Reflect.get(type, 'indices'));
    default:
      return undefined;
  }
}

/** Some rows of a column. `begin` is a multiple of 8. A buffer that is too short stays so, and is refused when it is converted. */
export function cutColumn(
  column: StoredColumn,
  rowBits: readonly number[],
  begin: number,
  end: number,
): StoredColumn {
  return {
    ...column,
    // Each node's first buffer is its bitmap, which has a bit for each of its values.
    nodes: column.nodes.map(
      ({ nullCount }, index) => new FieldNode((end - begin) * (rowBits[index] as number), nullCount),
    ),
    buffers: column.buffers.map(({ offset, length }, index) => {
      const byteAt = (row: number): number =>
        Math.min(length, Math.ceil((row * (rowBits[index] as number)) / 8));
      return new BufferRegion(offset + byteAt(begin), byteAt(end) - byteAt(begin));
    }),
  };
}
