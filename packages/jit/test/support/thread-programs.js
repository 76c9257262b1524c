// Random `kernel` functions that have no race, and a plain evaluator that runs each thread as a generator.
import fc from 'fast-check';

export const COLUMNS = 8;
const NAMES =
  'threadIdx, blockIdx, globalIdx, globalDim, lane, shared, syncThreads, blockSum, blockMin, blockMax, blockScan, ' +
  'shuffle, shuffleDown, shuffleXor, ballot, warpSum, atomicAdd, atomicMax, atomicOr';

/** In its text, «name|place|arguments» is a call that joins threads. The place grows as a thread runs. */
class ThreadWriter {
  #count = 0;
  #budget = 22;

  constructor(next) {
    this.below = (limit) => next() % limit;
  }

  pick(...choices) {
    const choice = choices[this.below(choices.length)];
    return typeof choice === 'function' ? choice() : choice;
  }

  /** The same for every thread of a block. */
  uniform({ uniforms }) {
    return this.pick(...uniforms, 'n', 'blockIdx.x', () => String(this.below(4)));
  }

  value(at, depth = 2) {
    const inner = () => this.value(at, depth - 1);
    if (depth === 0)
      return this.pick('a', 'b', 'threadIdx.x', 'lane', ...at.counters, () => this.uniform(at));
    return this.pick(
      inner,
      () => `(${inner()} ${this.pick('+', '-', '^', '&')} ${inner()} | 0)`,
      () => `Math.imul(${inner()}, ${this.below(99)})`,
      () => `(${this.test(at, depth - 1)} ? ${inner()} : ${inner()})`,
      () => `(data[${inner()} % 70] ?? 5)`,
      () => `(tile[${inner()} & 127] ?? -1)`,
      () => `${this.pick('own', 'mixed', 'row', 'twin')}[${this.below(COLUMNS)}]`,
      () => `${this.pick('mixed', 'row', 'twin')}[${inner()} & 7]`,
    );
  }

  test(at, depth = 1) {
    return this.pick(
      () => `${this.value(at, depth)} ${this.pick('<', '>=', '!==')} ${this.value(at, depth)}`,
      () => `(${this.value(at, depth)} & ${this.pick(1, 3, 6)}) === 0`,
      () => `threadIdx.x < ${this.pick(1, 17, 32, 40)}`,
    );
  }

  joined(at, name, ...args) {
    return `«${name}|${[...at.place, this.#count++]}|${args.join(', ')}»`;
  }

  statements(at) {
    return `{ ${Array.from({ length: 1 + this.below(3) }, () => this.statement(at)).join(' ')} }`;
  }

  statement(at) {
    const [value, variable] = [() => this.value(at), () => this.pick('a', 'b')];
    const barrier = () => `${this.joined(at, 'syncThreads')};`;
    const plain = [
      () => `${variable()} = ${value()};`,
      () =>
        `${this.pick('own', 'row', 'twin')}[${this.below(COLUMNS)}] ${this.pick('=', '+=', '^=')} ${value()};`,
      () => `${this.pick('mixed', 'row')}[${value()} & 7]${this.pick('++', () => ` = ${value()}`)};`,
      () => '[mixed, spare] = [spare, mixed];',
      () =>
        `for (let k = 0; k < 4; k++) ${this.pick('', () => `if (${this.test(at, 0)}) `)}row[${this.pick(0, 2, 4)} + k] += ${this.pick('twin[k]', 'own[k + 3]', 'data[4 * globalIdx.x + k] ?? 1')};`,
      () =>
        `for (let i = threadIdx.x; i < data.length; i += ${this.pick(1, 7, 'globalDim.x')}) a = a * 3 + data[i] | 0;`,
      () =>
        `${this.pick('atomicAdd(sums', 'atomicMax(tops', 'atomicOr(flags')}, ${value()} & 3, ${value()});`,
      () =>
        `${variable()} = ${this.joined(at, this.pick('shuffle', 'shuffleDown', 'shuffleXor'), value(), `${this.value(at, 0)} & 31`)};`,
      () => `${variable()} = ${this.joined(at, 'warpSum', value())} | 0;`,
      () => `${variable()} ^= ${this.joined(at, 'ballot', this.test(at))};`,
      () => `if (${this.test(at)} && ${this.test(at)}) { row[0] ^= a; return; }`,
      ...at.jumps.map((jump) => () => `if (${this.test(at)}) ${jump};`),
      () =>
        `if (${this.joined(at, 'ballot', this.test(at))} === 0) { row[1] ^= b; ${this.pick('return', ...at.jumps)}; }`,
    ];
    const together = [
      () => `${barrier()} tile[threadIdx.x] = a + ${this.uniform(at)}; ${barrier()}`,
      () => `${barrier()} atomicAdd(tile, b & 15, a); ${barrier()}`,
      () =>
        `${variable()} = ${this.joined(at, this.pick('blockSum', 'blockMin', 'blockMax', 'blockScan'), value())} | 0;`,
    ];
    if (this.#budget-- > 0 && at.depth < 3 && this.below(5) < 2)
      return this.nested({ ...at, depth: at.depth + 1 });
    return this.pick(...plain, ...(at.isUniform ? [...together, ...together] : []));
  }

  nested(outer) {
    const staysUniform = outer.isUniform && this.below(2) === 0;
    const at = { ...outer, isUniform: staysUniform };
    const id = this.#count++;
    const [i, label] = [`i${id}`, `loop${id}`];
    const loop = {
      ...at,
      place: [...at.place, id, i],
      counters: [...at.counters, i],
      uniforms: staysUniform ? [...at.uniforms, i] : at.uniforms,
      jumps: staysUniform ? [] : [...at.jumps, `break ${label}`, `continue ${label}`],
    };
    const chosen = () => (staysUniform ? this.uniform(at) : this.value(at, 1));
    return this.pick(
      () =>
        `if (${staysUniform ? `${chosen()} < ${chosen()}` : this.test(at)}) ${this.statements(at)}${this.pick('', () => ` else ${this.statements(at)}`)}`,
      () =>
        `${label}: for (let ${i} = 0, end = ${chosen()} & 3; ${i} < end; ${i}++) ${this.statements(loop)}`,
      () => `${label}: for (const ${i} of [0, 2]) ${this.statements(loop)}`,
      () =>
        `switch (${chosen()} & 3) { case 1: ${this.statements(at)} default: ${this.statements(at)} break; case 2: ${this.statements(at)} }`,
    );
  }

  program() {
    const at = { depth: 0, isUniform: true, place: [], counters: [], uniforms: [], jumps: [] };
    return `const tile = shared('int32', 100), own = new Int32Array(8), row = out[globalIdx.x], twin = again[globalIdx.x];
      let mixed = new Int16Array(8), spare = new Int16Array(8), a = globalIdx.x * 7919 | 0, b = data[threadIdx.x] ?? 0;
      ${Array.from({ length: 6 }, () => this.statement(at)).join('\n')}
      for (let k = 0; k < 8; k++) row[k] ^= (k & 1 ? a : b) + own[k] + mixed[k];`;
  }
}

const PARAMETERS = `({ ${NAMES} }, data, out, again, sums, tops, flags, n)`;
const JOINED = /«(\w+)\|([^|]*)\|([^»]*)»/g;

export const threadPrograms = fc.noBias(fc.infiniteStream(fc.nat(2 ** 20))).map((stream) => {
  const text = new ThreadWriter(() => stream.next().value).program();
  const source = `${PARAMETERS} => { ${text.replace(JOINED, '$1($3)')} }`;
  const generator = new Function(
    `return function* ${PARAMETERS} { ${text.replace(JOINED, "(yield { name: '$1', place: [$2], args: [$3] })")} }`,
  )();
  return { source, generator, [fc.toStringMethod]: () => source };
});

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** What one thread gets from a call that the threads `all` make together. */
function answerFor({ index, call: { name, args } }, all) {
  const warp = all.filter((other) => other.index >> 5 === index >> 5);
  const valuesOf = (threads) => threads.map(({ call }) => call.args[0]);
  const from = (lane) => (lane < 32 && warp.find((other) => (other.index & 31) === lane)?.call.args) || args;
  return {
    syncThreads: () => undefined,
    blockSum: () => sum(valuesOf(all)),
    blockMin: () => Math.min(...valuesOf(all)),
    blockMax: () => Math.max(...valuesOf(all)),
    blockScan: () => sum(valuesOf(all.filter((other) => other.index < index))),
    warpSum: () => sum(valuesOf(warp)),
    ballot: () => sum(warp.map((other) => (other.call.args[0] ? 2 ** (other.index & 31) : 0))),
    shuffle: () => from(args[1])[0],
    shuffleDown: () => from((index & 31) + args[1])[0],
    shuffleXor: () => from((index & 31) ^ args[1])[0],
  }[name]();
}

function compare(a, b) {
  const at = a.findIndex((part, index) => part !== b[index]);
  return at < 0 ? 0 : a[at] - b[at];
}

export function evaluate({ generator }, args, grid, block) {
  const atomic = (change) => (array, index, value) => {
    array[index] = change(array[index], value);
  };
  for (let blockIndex = 0; blockIndex < grid; blockIndex++) {
    let tile;
    let threads = Array.from({ length: block }, (_, index) => {
      const thread = {
        threadIdx: { x: index },
        blockIdx: { x: blockIndex },
        globalIdx: { x: blockIndex * block + index },
        globalDim: { x: grid * block },
        lane: index & 31,
        shared: (_, length) => (tile ??= new Int32Array(length)),
        atomicAdd: atomic((a, b) => a + b),
        atomicMax: atomic(Math.max),
        atomicOr: atomic((a, b) => a | b),
      };
      const steps = generator(thread, ...args);
      return { index, steps, call: steps.next().value };
    });
    for (;;) {
      threads = threads.filter(({ call }) => call);
      if (threads.length === 0) break;
      const [earliest] = threads.map(({ call }) => call.place).sort(compare);
      const together = threads.filter(({ call }) => compare(call.place, earliest) === 0);
      const answers = together.map((thread) => answerFor(thread, together));
      for (const [at, thread] of together.entries()) thread.call = thread.steps.next(answers[at]).value;
    }
  }
}
