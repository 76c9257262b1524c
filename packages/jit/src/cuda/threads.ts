// The launch of a `kernel` on a card, and its PTX.
import { Builder } from '../ir/builder.js';
import { type Block, type Code, copyOf, flatten, type Instruction } from '../ir/code.js';
import { effectsOf, isAccess } from '../ir/effects.js';
import { bytesIn, bytesOf, memoriesIn, WIDEST_ACCESS } from '../ir/memory.js';
import { separateDisplacements } from '../ir/offsets.js';
import { type Input, type Program, sizeOfBlock, type Threads } from '../ir/program.js';
import type { Register } from '../ir/registers.js';
import { simplify } from '../ir/simplify.js';
import { removeUnused } from '../ir/unused.js';
import type { Recipe, Work } from '../layout/recipe.js';
import { SHARED } from './accesses.js';
import { type Bindings, Entry } from './entry.js';
import { addLaneMasks } from './lanes.js';
import { ModuleText } from './module-text.js';
import { alignChecks, multipleIn, multiplesOf } from './multiples.js';
import { predicateBranches } from './predicate.js';
import { simplifyRoots } from './roots.js';
import { type Runs, runsOf } from './runs.js';
import { unrollCountingLoops } from './unroll.js';
import type { Writer } from './writer.js';

/** A program's own copy, after the passes for a card that no alignment changes. */
interface Shaped extends Program {
  readonly threads: Threads;
}

/** The same, for one alignment of its buffers. */
interface Widened extends Shaped {
  readonly runs: Runs;
}

/** For each program, the inputs of the buffers that have runs at the best alignment. Only theirs is worth telling apart. */
const widenable = new WeakMap<Program, ReadonlySet<unknown>>();

export function threadsRecipe(
  { program, symbol, inputOffsets, rowLengths }: Work,
  computeCapability: number,
): Recipe {
  const registerOf = (input: number): Register => (program.inputs[input] as Input).register;
  const multiples = (buffers: Work['rowLengths'], isBest: boolean): Map<Register, number> =>
    new Map(
      buffers.flatMap(({ buffer, input, length }) => [
        [registerOf(buffer), multipleIn(isBest ? 0 : (inputOffsets[buffer] as number))],
        [registerOf(input), multipleIn(isBest ? 0 : length)],
      ]),
    );
  let shaped: Shaped | undefined;
  if (!widenable.has(program) && mayHaveRuns(program)) {
    shaped = shapedFrom(program);
    const { runs } = widened(copyOfProgram(shaped), multiples(rowLengths, true));
    widenable.set(program, new Set([...runs.keys()].map(({ memory }) => 'input' in memory && memory.input)));
  }
  const given = multiples(
    rowLengths.filter(({ buffer }) => widenable.get(program)?.has(registerOf(buffer))),
    false,
  );
  const { block } = program.threads as Threads;
  const entry = `${symbol}kernel`;
  return {
    key: String([...given.values()]),
    source() {
      const own = shaped ?? shapedFrom(program);
      shaped = undefined;
      return { image: textOf(widened(own, given), entry, computeCapability) };
    },
    launches: [{ entry, numbers: {}, block, sharedBytes: bytesIn(program.memories, 'shared') }],
    temporaryLength: 0,
  };
}

/** Neighbouring elements differ by a displacement. */
const mayHaveRuns = ({ body }: Program): boolean =>
  flatten(body).some((step) => isAccess(step) && step.memory.space === 'global' && step.displacement !== 0);

function copyOfProgram(program: Program): Shaped {
  const blocks = new Map<Block, Block>();
  const body = copyOf(program.body, blocks);
  const threads = { ...(program.threads as Threads), end: blocks.get(program.threads?.end as Block) };
  return { ...program, body, threads };
}

function shapedFrom(program: Program): Shaped {
  const [copy, builder] = [copyOfProgram(program), new Builder()];
  simplifyRoots(copy.body, builder);
  predicateBranches(copy.body, builder);
  unrollCountingLoops(copy.body, builder);
  simplify(copy.body);
  separateDisplacements(copy.body, builder);
  return copy;
}

/** Changes the program's body. */
function widened(program: Shaped, given: ReadonlyMap<Register, number>): Widened {
  const { body } = program;
  alignChecks(body, new Builder(), multiplesOf(body, given));
  simplify(body);
  removeUnused(body, []);
  return { ...program, runs: runsOf(body, multiplesOf(body, given)) };
}

function textOf(program: Widened, name: string, computeCapability: number): string {
  const { body, threads, inputs, memories } = program;
  addLaneMasks(body, new Builder(), threads);
  const module = new ModuleText(computeCapability, false);
  module.declare(`.extern .shared .align ${WIDEST_ACCESS} .b8 ${SHARED}[];`);
  const entry = new Entry(module, program, []);
  const { writer } = entry;
  entry.accesses.runs = program.runs;
  const special = (name: string, registers: readonly Register[]): [Register, string][] =>
    registers.map((register, axis) => [
      register,
      writer.compute('s32', 'mov.u32', `%${name}.${'xyz'[axis]}`),
    ]);
  const positions = special('tid', threads.threadIdx);
  const thread = positions.reduceRight(
    (outer, [, index], axis) =>
      threads.block[axis] === 1
        ? outer
        : writer.compute('s32', 'mad.lo.u32', outer, threads.block[axis] as number, index),
    writer.compute('s32', 'mov.u32', 0),
  );
  const bindings: Bindings = new Map([
    ...inputs.map(({ register }, input) => [register, entry.inputs[input] as string] as const),
    ...positions,
    ...special('ctaid', threads.blockIdx),
    [threads.thread, thread],
  ]);
  const size = sizeOfBlock(threads.block);
  let [bytes, cleared] = [0, 0];
  for (const memory of memoriesIn(memories, 'shared')) {
    bytes += bytesOf(memory);
    if (!memory.isScratch) cleared = bytes;
  }
  if (cleared > 0) {
    clearShared(writer, thread, size, cleared);
    waitBeforeShared(body, threads);
  }
  entry.write(body, bindings);
  entry.finish(name, threads.block);
  return String(module);
}

function clearShared(writer: Writer, thread: string, threads: number, bytes: number): void {
  const base = writer.compute('s32', 'mov.u32', SHARED);
  const at = writer.compute('s32', 'mul.lo.u32', thread, WIDEST_ACCESS);
  writer.repeatWhile(
    () => writer.compute('pred', 'setp.lt.u32', at, bytes),
    () => {
      writer.line(`st.shared.v4.u32 [${writer.compute('s32', 'add.u32', base, at)}], {0, 0, 0, 0};`);
      writer.line(`add.u32 ${at}, ${at}, ${threads * WIDEST_ACCESS};`);
    },
  );
}

/** The barrier after the clearing comes as late as it can, so that a kernel's first loads needn't wait for it. */
function waitBeforeShared(code: Code, threads: Threads): void {
  const needsIt = (step: Instruction): boolean =>
    isAccess(step) ? step.memory.space === 'shared' : effectsOf(step).synchronises === true;
  const at = code.findIndex((step) => flatten([step]).some(needsIt));
  if (at < 0) return;
  if (code[at] === threads.end) waitBeforeShared((code[at] as Block).body, threads);
  else code.splice(at, 0, { kind: 'barrier', operands: [] });
}
