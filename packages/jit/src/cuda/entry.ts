// One PTX entry: its parameters, and the program's code written out for a thread's elements.
import type { Block, Code, Compute, Exit, If, Instruction, Loop } from '../ir/code.js';
import { isAccess } from '../ir/effects.js';
import type { Instance } from '../ir/operations.js';
import { type Lengths, type Program, storageTypeOf, WARP } from '../ir/program.js';
import { bitsOf, type Register } from '../ir/registers.js';
import { Accesses, type Addresses } from './accesses.js';
import { divide, divideByConstant } from './division.js';
import { THREADS } from './layout.js';
import type { Lockstep } from './lockstep.js';
import { accessTypeOf } from './memory.js';
import type { ModuleText } from './module-text.js';
import { Writer } from './writer.js';

/** The PTX register of each of the program's, for one element. */
export type Bindings = Map<Register, string>;

export class Entry {
  readonly writer: Writer;
  /** The address of each buffer, or the value of each number. */
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly temporary: string;
  readonly accesses: Accesses;
  readonly #numbers = new Map<string, string>();
  readonly #parameters: string[] = [];
  readonly #blockEnds = new Map<Block, string>();

  constructor(
    readonly module: ModuleText,
    readonly program: Program,
    numberNames: readonly string[],
  ) {
    const writer = new Writer(program.indexType);
    this.writer = writer;
    if (module.startsEarly) {
      writer.line('griddepcontrol.wait;');
      writer.line('griddepcontrol.launch_dependents;');
    }
    const parameter = (type: Register['type'], access: string): string => {
      const name = `parameter_${this.#parameters.length}`;
      this.#parameters.push(`.param .${access} ${name}`);
      return writer.compute(type, `ld.param.${access}`, `[${name}]`);
    };
    const pointer = (): string => writer.compute('u64', 'cvta.to.global.u64', parameter('u64', 'u64'));
    this.inputs = program.inputs.map(({ role, dtype }) =>
      role === 'number' ? parameter(storageTypeOf(dtype), accessTypeOf(dtype)) : pointer(),
    );
    this.outputs = program.outputs.map(pointer);
    this.temporary = pointer();
    for (const name of numberNames) this.#numbers.set(name, parameter(program.indexType, writer.unsigned));
    this.accesses = new Accesses(writer, program, this.inputs, (...given) => this.#apply(...given));
  }

  readonly number = (name: string): string => this.#numbers.get(name) as string;

  /** By one of the launch's numbers. */
  divide(dividend: string, name: string): [quotient: string, remainder: string] {
    return divide(this.writer, this.number, dividend, name);
  }

  /** This thread's place in the whole grid. */
  thread(): string {
    const { writer } = this;
    return writer.index('mad.lo', writer.special('%ctaid.x'), THREADS, writer.special('%tid.x'));
  }

  finish(name: string, block: Lengths): void {
    this.module.addEntry(
      `.visible .entry ${name}(${this.#parameters.join(', ')})\n.maxntid ${block.join(', ')}\n{\n${this.writer}\n}`,
    );
  }

  nameOf(register: Register, bindings: Bindings): string {
    if (register.constant !== undefined) return this.writer.constant(register);
    if (!bindings.has(register)) bindings.set(register, this.writer.register(register.type));
    return bindings.get(register) as string;
  }

  /** The registers that an element stores, by output and then by item. */
  resultsOf(bindings: Bindings): string[][] {
    return this.program.outputs.map(({ registers }) =>
      registers.map((register) => this.nameOf(register, bindings)),
    );
  }

  write(code: Code, bindings: Bindings): void {
    const addresses: Addresses = new Map();
    for (const step of code) {
      if ('operands' in step) this.#writeStep(step, (register) => this.nameOf(register, bindings), addresses);
      else this.#writeControl(step, bindings, (inner) => this.write(inner, bindings));
      // An offset may be a variable.
      if ('target' in step) addresses.delete(step.target);
      else if (!('operands' in step)) addresses.clear();
    }
  }

  /** Writes the code once for several elements. What is the same for all of them is computed once. */
  writeTogether(code: Code, all: readonly Bindings[], lockstep: Lockstep): void {
    const first = all[0] as Bindings;
    for (const step of code) {
      if ('target' in step ? lockstep.varying.has(step.target) : lockstep.separate.has(step)) {
        for (const bindings of all) this.write([step], bindings);
      } else if ('target' in step) {
        this.write([step], first);
        for (const bindings of all) bindings.set(step.target, this.nameOf(step.target, first));
      } else if (!('operands' in step)) {
        this.#writeControl(step, first, (inner) => this.writeTogether(inner, all, lockstep));
      }
    }
  }

  #writeStep(
    step: Exclude<Instruction, If | Block | Loop | Exit>,
    name: (register: Register) => string,
    addresses: Addresses,
  ): void {
    const { writer } = this;
    if (isAccess(step)) this.accesses.write(step, name, addresses);
    else if (step.kind === 'barrier') writer.line('bar.sync 0;');
    else if (step.kind === 'assign') writer.move(step.target.type, name(step.target), name(step.operands[0]));
    else if (step.kind === 'compute') this.#writeCompute(step, name);
    else if (step.kind === 'shuffle') {
      const [value, lane, mask] = step.operands.map(name) as [string, string, string];
      const exchange = (word: string): string =>
        writer.compute('s32', 'shfl.sync.idx.b32', word, lane, WARP - 1, mask);
      writer.move(step.target.type, name(step.target), writer.shuffle(step.target.type, value, exchange));
    } else if (step.kind === 'ballot') {
      writer.line(`vote.sync.ballot.b32 ${name(step.target)}, ${step.operands.map(name).join(', ')};`);
    }
  }

  #writeCompute({ operation, target, operands }: Compute, name: (register: Register) => string): void {
    const { writer } = this;
    const { family } = operation;
    const [first, second] = operands as [Register, Register];
    const isDivision = family === 'divideUnsigned' || family === 'remainderUnsigned';
    if (isDivision && second.constant !== undefined && bitsOf(second) > 1n) {
      writer.move('s32', name(target), divideByConstant(writer, name(first), bitsOf(second))[family]);
      return;
    }
    // Less text is quicker to compile. But a conversion or a condition can't take a constant in place.
    const takesConstants = operands.length > 1 && this.module.instructionFor(operation);
    const operandOf = (register: Register): string =>
      takesConstants && register.constant !== undefined && register.type !== 'pred'
        ? writer.immediate(register)
        : name(register);
    this.#apply(operation, name(target), operands.map(operandOf));
  }

  #apply(operation: Instance, target: string, operands: readonly string[]): void {
    const instruction = this.module.instructionFor(operation);
    this.writer.line(
      instruction
        ? `${instruction} ${target}, ${operands.join(', ')};`
        : this.module.apply(operation, target, operands),
    );
  }

  #writeControl(step: If | Block | Loop | Exit, bindings: Bindings, writeInner: (code: Code) => void): void {
    const { writer } = this;
    switch (step.kind) {
      case 'if':
        writer.when(
          this.nameOf(step.condition, bindings),
          () => writeInner(step.yes),
          () => writeInner(step.no),
        );
        return;
      case 'block': {
        const end = writer.label();
        this.#blockEnds.set(step, end);
        writeInner(step.body);
        writer.line(`${end}:`);
        return;
      }
      case 'loop': {
        const top = writer.label();
        writer.line(`${top}:`);
        writeInner(step.body);
        writer.line(`bra ${top};`);
        return;
      }
      case 'exit':
        writer.line(
          step.block === this.program.threads?.end ? 'ret;' : `bra ${this.#blockEnds.get(step.block)};`,
        );
    }
  }
}
