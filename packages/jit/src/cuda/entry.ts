// One PTX entry: its parameters, and the program's code written out for a thread's elements.
import { sizeOf } from '@warpdock/core/extend';
import type { Assign, Block, Code, Compute, Exit, If, Loop, Read } from '../ir/code.js';
import { type Input, type Program, storageTypeOf } from '../ir/program.js';
import { constant, type Register } from '../ir/registers.js';
import { divide } from './division.js';
import { THREADS } from './layout.js';
import type { Lockstep } from './lockstep.js';
import { accessTypeOf } from './memory.js';
import type { ModuleText } from './module-text.js';
import { offsetSplitter, type SplitOffset } from './offsets.js';
import { Writer } from './writer.js';

/** The PTX register of each of the program's, for one element. */
export type Bindings = Map<Register, string>;

export class Entry {
  readonly writer: Writer;
  /** The address of each buffer, or the value of each number. */
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly temporary: string;
  readonly #numbers = new Map<string, string>();
  readonly #parameters: string[] = [];
  readonly #blockEnds = new Map<Block, string>();
  readonly #splitOffset: (offset: Register) => SplitOffset;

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
    this.#splitOffset = offsetSplitter(program.body);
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

  finish(name: string): void {
    this.module.addEntry(
      `.visible .entry ${name}(${this.#parameters.join(', ')})\n.maxntid ${THREADS}\n{\n${this.writer}\n}`,
    );
  }

  nameOf(register: Register, bindings: Bindings): string {
    if (register.constant !== undefined) return this.writer.constant(register);
    if (!bindings.has(register)) bindings.set(register, this.writer.register(register.type));
    return bindings.get(register) as string;
  }

  write(code: Code, bindings: Bindings): void {
    for (const step of code) {
      if ('target' in step) this.#writeValue(step, (register) => this.nameOf(register, bindings));
      else this.#writeControl(step, bindings, (inner) => this.write(inner, bindings));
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
      } else {
        this.#writeControl(step, first, (inner) => this.writeTogether(inner, all, lockstep));
      }
    }
  }

  #writeValue(step: Compute | Assign | Read, name: (register: Register) => string): void {
    if (step.kind === 'read') {
      this.#writeRead(step, name);
    } else if (step.kind === 'assign') {
      this.writer.move(step.target.type, name(step.target), name(step.operands[0]));
    } else {
      const { operation } = step;
      const [operands, target] = [step.operands.map(name), name(step.target)];
      this.writer.line(
        operation.ptx
          ? `${operation.ptx} ${target}, ${operands.join(', ')};`
          : this.module.apply(operation, target, operands),
      );
    }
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
        writer.line(`bra ${this.#blockEnds.get(step.block)};`);
    }
  }

  #writeRead({ input, target, operands: [offset, guard] }: Read, name: (register: Register) => string): void {
    const { writer } = this;
    const { dtype } = this.program.inputs[input] as Input;
    const { terms, constant: displacement } = this.#splitOffset(offset);
    const sum = terms.map(name).reduce((a, b) => writer.index('add', a, b), writer.index('mov', 0));
    const address = writer.address(this.inputs[input] as string, sum, sizeOf(dtype), 's32');
    writer.move(target.type, name(target), name(constant(target.type, 0)));
    writer.line(
      `@${name(guard)} ld.global.nc.${accessTypeOf(dtype)} ${name(target)}, [${address}+${displacement * sizeOf(dtype)}];`,
    );
  }
}
