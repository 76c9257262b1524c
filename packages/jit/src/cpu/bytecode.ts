// A program as 32-bit words. native/program.hpp reads them, and says what each means.
import { sizeOf } from '@warpdock/core/extend';
import {
  type Access,
  ATOMICS,
  type Block,
  type Code,
  costOf,
  flatten,
  hasLoop,
  type Instruction,
} from '../ir/code.js';
import { isAccess, sitesOf } from '../ir/effects.js';
import type { Memory, Site } from '../ir/memory.js';
import { isSigned, type Program } from '../ir/program.js';
import { bitsOf, type Register, SIZES } from '../ir/registers.js';
import { isFloatDtype } from '../numbers/storage.js';
import { Rows } from './allocation.js';
import { readOnce, withoutCopies } from './copies.js';
import { hoistInvariants } from './invariants.js';

const ROLES = { element: 0, array: 1, number: 2 } as const;
const SPACES = { global: 0, shared: 1, local: 2 } as const;
/** The codes from 0 up are those of the operations. These count down from -1. */
const CONTROL = [
  'assign',
  'read',
  'write',
  'atomic',
  'barrier',
  'shuffle',
  'ballot',
  'if',
  'block',
  'loop',
  'exit',
];
const INSTRUCTION_WORDS = 12;

type Words = number[];

export function encode(program: Program, masks: readonly number[]): Uint8Array {
  const { inputs, extras, memories, threads, index, position, body, reducer, outputs, indexType } = program;
  const rows = new Rows();
  const describe = (register: Register): Words => [rows.of(register), SIZES[register.type]];
  const inputOf = (memory: Memory): number =>
    inputs.findIndex(({ register }) => memory.space === 'global' && register === memory.input);
  // These come first, so that they keep their rows throughout.
  const tables: Words[][] = [
    inputs.map(({ role, dtype, register }, input) => [
      ...describe(register),
      ROLES[role],
      sizeOf(dtype),
      Number(isSigned(dtype)),
      masks[input] ?? 0,
    ]),
    memories.map((memory) => [
      SPACES[memory.space],
      sizeOf(memory.dtype),
      Number(isSigned(memory.dtype)),
      Number(isFloatDtype(memory.dtype)),
      memory.space === 'global' ? inputOf(memory) : memory.length,
    ]),
    outputs.flatMap(({ dtype, registers }, buffer) =>
      registers.map((register, item) => [
        ...describe(register),
        sizeOf(dtype),
        buffer,
        item,
        registers.length,
      ]),
    ),
    ...[
      threads ? [...threads.threadIdx, threads.thread, ...threads.blockIdx] : position,
      index && [index],
      reducer?.state,
      reducer?.other,
      reducer?.elements,
      reducer && [reducer.count],
    ].map((registers = []) => registers.map(describe)),
  ];
  const sites = new Map(sitesOf(body).map((site, index) => [site, index]));
  const results = [
    ...outputs.flatMap(({ registers }) => registers),
    ...(reducer ? [...reducer.state, ...reducer.elements] : []),
  ];
  const routines = [body, reducer?.start, reducer?.add, reducer?.merge, reducer?.finish].map((given = []) => {
    const code = withoutCopies(given, results);
    hoistInvariants(code);
    rows.allocate(code);
    return new Encoder(rows, memories, sites, readOnce(code, results)).encode(code, [], []);
  });
  const constants = [...rows.constants.values()].map(({ register }) => {
    const bits = bitsOf(register);
    return [...describe(register), Number(BigInt.asIntN(32, bits)), Number(BigInt.asIntN(32, bits >> 32n))];
  });
  const inputNamed = (name: (typeof extras)[number]): number =>
    extras.includes(name) ? inputs.length - extras.length + extras.indexOf(name) : -1;
  const header = [
    rows.count,
    SIZES[indexType],
    hasLoop(body) ? 2 ** 20 : costOf(body),
    outputs.length,
    ...(threads?.block ?? [0, 0, 0]),
    Number(flatten(body).some(({ kind }) => kind === 'shuffle' || kind === 'ballot')),
    inputNamed('gridX'),
    inputNamed('faults'),
  ];
  const words = [
    header,
    ...[...tables, constants, ...routines].flatMap((table) => [[table.length], ...table]),
  ].flat();
  return new Uint8Array(Int32Array.from(words).buffer);
}

function sharePlaces({ memory, operands: [offset, guard] }: Access, other: Access | undefined): boolean {
  return memory === other?.memory && offset === other.operands[0] && guard === other.operands[1];
}

class Encoder {
  constructor(
    private readonly rows: Rows,
    private readonly memories: readonly Memory[],
    private readonly sites: ReadonlyMap<Site | undefined, number>,
    private readonly readOnce: ReadonlySet<Register>,
  ) {}

  /** An instruction that contains others is followed by them, and says how many there are. */
  encode(code: Code, blocks: Block[], found: Words[]): Words[] {
    const { rows } = this;
    const lengthOf = (part: Code): number => {
      const before = found.length;
      return this.encode(part, blocks, found).length - before;
    };
    /** The last access, while its lanes, offsets and guards are as it found them. */
    let last: Access | undefined;
    for (const [index, step] of code.entries()) {
      const words = [step.kind === 'compute' ? step.operation.code : -1 - CONTROL.indexOf(step.kind)];
      found.push(words);
      if (isAccess(step)) words.push(...this.#accessWords(step), Number(sharePlaces(step, last)));
      else if ('target' in step)
        words.push(
          ...[step.target, ...step.operands.slice(0, step.kind === 'shuffle' ? 2 : 3)].map((register) =>
            rows.of(register),
          ),
        );
      if (step.kind === 'compute' && this.#isOnlyAssigned(step.target, code[index + 1]))
        words.push(...Array<number>(3 - step.operands.length).fill(0), 1);
      if (step.kind === 'assign' || step.kind === 'shuffle') words.push(SIZES[step.target.type]);
      if (step.kind === 'if') words.push(rows.of(step.condition), lengthOf(step.yes), lengthOf(step.no));
      if (step.kind === 'loop') words.push(0, lengthOf(step.body));
      if (step.kind === 'exit') words.push(blocks.indexOf(step.block));
      if (step.kind === 'block') {
        blocks.push(step);
        words.push(0, lengthOf(step.body));
        blocks.pop();
      }
      if (isAccess(step)) last = step;
      else if (!('operands' in step) || (step.kind === 'assign' && last?.operands.includes(step.target)))
        last = undefined;
      while (words.length < INSTRUCTION_WORDS) words.push(0);
    }
    return found;
  }

  #isOnlyAssigned(result: Register, next: Instruction | undefined): boolean {
    return next?.kind === 'assign' && next.operands[0] === result && this.readOnce.has(result);
  }

  #accessWords(step: Access): Words {
    const [offset, guard, value = guard, second = value] = step.operands;
    return [
      ...['target' in step ? step.target : value, offset, guard, value, second].map((register) =>
        this.rows.of(register),
      ),
      this.memories.indexOf(step.memory),
      SIZES[offset.type],
      step.displacement,
      this.sites.get(step.site) ?? -1,
      step.kind === 'atomic' ? ATOMICS.indexOf(step.name) : 0,
    ];
  }
}
