// The PTX of reads, writes and atomics.
import { sizeOf } from '@warpdock/core/extend';
import type { Access, Atomic } from '../ir/code.js';
import { flatten } from '../ir/code.js';
import { writtenBy } from '../ir/effects.js';
import { bytesOf, type Memory, memoriesIn, WIDEST_ACCESS } from '../ir/memory.js';
import { type Instance, instanceOf } from '../ir/operations.js';
import { isSigned, type Program } from '../ir/program.js';
import { constant, isFloat, type Register, SIZES, TRUE } from '../ir/registers.js';
import { loadRun, storeRun } from './memory.js';
import type { Runs } from './runs.js';
import type { Writer } from './writer.js';

/** All of a block's shared arrays lie in this one, whose size the launch gives. */
export const SHARED = 'block_memory';

const ATOMIC_NAMES: Readonly<Partial<Record<Atomic['name'], string>>> = {
  exchange: 'exch',
  compareExchange: 'cas',
};

type Name = (register: Register) => string;
/** The addresses that straight-line code has computed so far. The driver would copy a second one for each guarded access. */
export type Addresses = Map<Register, Map<Memory, string>>;
type Apply = (operation: Instance, target: string, operands: readonly string[]) => void;

export class Accesses {
  /** Accesses that one instruction makes together. */
  runs: Runs = new Map();
  readonly #starts = new Map<Memory, { base: string; bytes: number }>();
  readonly #written: ReadonlySet<Memory>;

  constructor(
    private readonly writer: Writer,
    { inputs, memories, body }: Program,
    pointers: readonly string[],
    private readonly apply: Apply,
  ) {
    this.#written = writtenBy(flatten(body));
    let bytes = 0;
    for (const memory of memoriesIn(memories, 'shared')) {
      this.#starts.set(memory, { base: writer.compute('s32', 'mov.u32', SHARED), bytes });
      bytes += bytesOf(memory);
    }
    memoriesIn(memories, 'local').forEach((memory, index) => {
      writer.line(`.local .align ${WIDEST_ACCESS} .b8 local_${index}[${Math.max(1, bytesOf(memory))}];`);
      this.#starts.set(memory, { base: writer.compute('u64', 'mov.u64', `local_${index}`), bytes: 0 });
    });
    for (const memory of memories) {
      const input = inputs.findIndex(
        ({ register }) => memory.space === 'global' && register === memory.input,
      );
      if (input >= 0) this.#starts.set(memory, { base: pointers[input] as string, bytes: 0 });
    }
  }

  write(step: Access, name: Name, addresses: Addresses): void {
    const { writer } = this;
    const run = this.runs.get(step) ?? [step];
    if (run.length === 0) return;
    const { memory, operands } = step;
    const address = this.#addressOf(run[0] as Access, name, addresses);
    const guard = operands[1] === TRUE ? undefined : name(operands[1]);
    if (step.kind === 'write') {
      const values = run.map((each) => name(each.operands[2] as Register));
      storeRun(writer, memory.dtype, address, values, guard, memory.space);
    } else if (step.kind === 'read') {
      // That cache is only for memory that the kernel doesn't write.
      const isConstant = memory.space === 'global' && !this.#written.has(memory);
      const load = `ld.${memory.space}${isConstant ? '.nc' : ''}`;
      loadRun(writer, load, memory.dtype, address, run.length, guard).forEach((value, index) => {
        const { target } = run[index] as typeof step;
        writer.move(target.type, name(target), value);
      });
    } else {
      const [old, values] = [name(step.target), operands.slice(2).map(name)];
      const change = (): void => this.#writeAtomic(step, address, old, values);
      writer.move(step.target.type, old, name(constant(step.target.type, 0)));
      if (guard) writer.when(guard, change);
      else change();
    }
  }

  #addressOf({ memory, displacement, operands: [offset] }: Access, name: Name, addresses: Addresses): string {
    const { base, bytes } = this.#starts.get(memory) as { base: string; bytes: number };
    const size = sizeOf(memory.dtype);
    const [type, multiply] =
      memory.space === 'shared'
        ? (['s32', 'mad.lo.s32'] as const)
        : (['u64', offset.type === 's32' ? 'mad.wide.s32' : 'mad.lo.s64'] as const);
    const known = addresses.get(offset) ?? new Map<Memory, string>();
    const start =
      offset.constant === 0n
        ? base
        : (known.get(memory) ?? this.writer.compute(type, multiply, name(offset), size, base));
    addresses.set(offset, known.set(memory, start));
    return `${start}+${bytes + displacement * size}`;
  }

  #writeAtomic(
    { name, memory, target: { type } }: Atomic,
    address: string,
    old: string,
    values: readonly string[],
  ): void {
    const { writer } = this;
    const { space, dtype } = memory;
    const bits = 8 * SIZES[type];
    const isExtreme = name === 'min' || name === 'max';
    if (!isExtreme || !isFloat(type)) {
      const kind = isExtreme
        ? isSigned(dtype)
          ? 's'
          : 'u'
        : name !== 'add'
          ? 'b'
          : isFloat(type)
            ? 'f'
            : 'u';
      writer.line(
        `atom.${space}.${ATOMIC_NAMES[name] ?? name}.${kind}${bits} ${old}, [${address}], ${values.join(', ')};`,
      );
      return;
    }
    // A card has no such atomic for floats. Most values change nothing, and then this only reads.
    const [top, end, next] = [writer.label(), writer.label(), writer.register(type)];
    writer.line(`ld.relaxed.gpu.${space}.${type} ${old}, [${address}];`);
    writer.line(`${top}:`);
    this.apply(instanceOf(name, type), next, [old, ...values]);
    writer.line(`@${writer.compute('pred', `setp.eq.b${bits}`, next, old)} bra ${end};`);
    const found = writer.compute(type, `atom.${space}.cas.b${bits}`, `[${address}]`, old, next);
    const hasChanged = writer.compute('pred', `setp.ne.b${bits}`, found, old);
    writer.move(type, old, found);
    writer.line(`@${hasChanged} bra ${top};`);
    writer.line(`${end}:`);
  }
}
