// A program as 32-bit words. native/program.hpp reads them, and says what each means.
import { sizeOf } from '@warpdock/core/extend';
import { type Block, type Code, costOf, hasLoop } from '../ir/code.js';
import { isSigned, type Program } from '../ir/program.js';
import { bitsOf, type Register, SIZES } from '../ir/registers.js';
import { Rows } from './allocation.js';

const ROLES = { element: 0, array: 1, number: 2 } as const;
/** The codes from 0 up are those of the operations. */
const CONTROL = { assign: -1, read: -2, if: -3, block: -4, loop: -5, exit: -6 } as const;

type Words = number[];

export function encode(program: Program, masks: readonly number[]): Uint8Array {
  const { inputs, position, body, reducer, outputs, indexType } = program;
  const rows = new Rows();
  const describe = (register: Register): Words => [rows.of(register), SIZES[register.type]];
  // These come first, so that they keep their rows throughout.
  const tables: Words[][] = [
    inputs.map(({ role, dtype, register }, input) => [
      ...describe(register),
      ROLES[role],
      sizeOf(dtype),
      Number(isSigned(dtype)),
      masks[input] ?? 0,
    ]),
    outputs.map(({ dtype, register }) => [...describe(register), sizeOf(dtype)]),
    ...[position, reducer?.state, reducer?.other, reducer?.elements, reducer && [reducer.count]].map(
      (registers = []) => registers.map(describe),
    ),
  ];
  const routines = [body, reducer?.start, reducer?.add, reducer?.merge, reducer?.finish].map((code = []) => {
    rows.allocate(code);
    return encodeCode(code, rows, [], []);
  });
  const constants = [...rows.constants.values()].map(({ register }) => {
    const bits = bitsOf(register);
    return [...describe(register), Number(BigInt.asIntN(32, bits)), Number(BigInt.asIntN(32, bits >> 32n))];
  });
  const header = [rows.count, SIZES[indexType], hasLoop(body) ? 2 ** 20 : costOf(body)];
  const words = [
    header,
    ...[...tables, constants, ...routines].flatMap((table) => [[table.length], ...table]),
  ].flat();
  return new Uint8Array(Int32Array.from(words).buffer);
}

/** Each instruction is five words. One that contains others is followed by them, and says how many there are. */
function encodeCode(code: Code, rows: Rows, blocks: Block[], found: Words[]): Words[] {
  const lengthOf = (part: Code): number => {
    const before = found.length;
    return encodeCode(part, rows, blocks, found).length - before;
  };
  for (const instruction of code) {
    const words = [instruction.kind === 'compute' ? instruction.operation.code : CONTROL[instruction.kind]];
    found.push(words);
    if ('target' in instruction)
      words.push(...[instruction.target, ...instruction.operands].map((register) => rows.of(register)));
    if (instruction.kind === 'assign') words.push(SIZES[instruction.target.type]);
    if (instruction.kind === 'read') words.push(instruction.input);
    if (instruction.kind === 'if')
      words.push(rows.of(instruction.condition), lengthOf(instruction.yes), lengthOf(instruction.no));
    if (instruction.kind === 'loop') words.push(0, lengthOf(instruction.body));
    if (instruction.kind === 'exit') words.push(blocks.indexOf(instruction.block));
    if (instruction.kind === 'block') {
      blocks.push(instruction);
      words.push(0, lengthOf(instruction.body));
      blocks.pop();
    }
    while (words.length < 5) words.push(0);
  }
  return found;
}
