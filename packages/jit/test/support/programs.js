// Random functions of the subset, as source text. They use only operations that are exact in float64.
import fc from 'fast-check';

/** Stands before each sum and product, so that the reference can watch their results. */
const WATCH = '§';
const CONSTANTS = [
  '0',
  '1',
  '2',
  '3',
  '7',
  '31',
  '255',
  '1000',
  '65537',
  '2147483647',
  '4294967296',
  '0.5',
  '0.1',
  '2.5',
  '(-1)',
  '(-6)',
  '(-0.75)',
];

class Writer {
  #names = 0;

  constructor(random, isGrid) {
    this.pick = (choices) => choices[random() % choices.length];
    this.isGrid = isGrid;
  }

  number(scope, depth) {
    const { pick } = this;
    if (depth <= 0)
      return pick([pick(CONSTANTS), pick(scope.values), pick(scope.values), pick(scope.values)]);
    const e = () => this.number(scope, depth - pick([1, 1, 2]));
    const c = () => this.condition(scope, depth - 1);
    // A kernel's integers have no -0, and adding 0 removes JavaScript's.
    const divisor = () => `(${e()} + 0)`;
    const forms = [
      () => `${WATCH}(${e()} ${pick(['+', '-'])} ${e()})`,
      () => `${WATCH}(${e()} ${pick(['+', '-', '*'])} ${e()})`,
      () => `(${e()} ${pick(['/', '%'])} ${divisor()})`,
      () => `(${e()} ${pick(['&', '|', '^', '<<', '>>', '>>>'])} ${e()})`,
      () => `(${pick(['-', '~', '+'])}${e()})`,
      () =>
        `Math.${pick(['floor', 'ceil', 'round', 'trunc'])}(${pick([e, () => `${e()} / ${divisor()}`])()})`,
      () => `Math.${pick(['abs', 'sign', 'sqrt', 'fround', 'clz32'])}(${e()})`,
      () => `Math.${pick(['min', 'max', 'imul'])}(${e()}, ${e()})`,
      () => `(${c()} ? ${e()} : ${e()})`,
      () => `(${e()} ${pick(['&&', '||'])} ${e()})`,
      () => `(+${c()})`,
      () => `([${e()}, ${e()}, ${e()}][${e()}] ?? ${e()})`,
      ...scope.helpers.map((name) => () => `${name}(${e()}, ${e()})`),
    ];
    const index = () =>
      pick([e, () => `${pick(['y', 'x'])} + ${pick(['1', '-1', '0', pick(scope.values)])}`])();
    if (this.isGrid)
      forms.push(...new Array(3).fill(() => `(${pick(['a', 'b'])}[${index()}]?.[${index()}] ?? ${e()})`));
    return pick(forms)();
  }

  condition(scope, depth) {
    const { pick } = this;
    const e = () => this.number(scope, depth - 1);
    const c = () => this.condition(scope, depth - 1);
    const comparison = () => `(${e()} ${pick(['<', '<=', '>', '>=', '===', '!=='])} ${e()})`;
    if (depth <= 0) return comparison();
    return pick([
      comparison,
      comparison,
      () => `(${c()} ${pick(['&&', '||'])} ${c()})`,
      () => `(!${pick([c, e])()})`,
      () => `${pick(['isNaN', 'isFinite', 'Number.isInteger'])}(${e()})`,
    ])();
  }

  block(outer, depth) {
    const scope = { ...outer, values: [...outer.values], variables: [...outer.variables] };
    return Array.from({ length: this.pick([1, 2, 3]) }, () => this.statement(scope, depth)).join('\n');
  }

  statement(scope, depth) {
    const { pick } = this;
    const e = () => this.number(scope, 2);
    const c = () => this.condition(scope, 1);
    const declare = () => {
      const [kind, name, value] = [pick(['let', 'const']), `v${this.#names++}`, e()];
      scope.values.push(name);
      if (kind === 'let') scope.variables.push(name);
      return `${kind} ${name} = ${value};`;
    };
    const assign = () => {
      const name = pick(scope.variables);
      return pick([
        () => `${name} = ${e()};`,
        () => `${WATCH}(${name} ${pick(['+=', '-=', '*=', '^=', '>>='])} ${e()});`,
        () => `${WATCH}(${pick([`${name}++`, `--${name}`])});`,
      ])();
    };
    const loop = () => {
      const [i, label] = [`i${this.#names++}`, `loop${this.#names++}`];
      const inner = { ...scope, values: [...scope.values, i], labels: [...scope.labels, label] };
      const [limit, body] = [`(${pick([e, () => pick(['c', '3'])])()} & 7)`, this.block(inner, depth - 1)];
      return pick([
        `${label}: for (let ${i} = 0; ${i} < ${limit}; ${i}++) {\n${body}\n}`,
        `let ${i} = ${limit};\n${label}: while (${i}-- > 0) {\n${body}\n}`,
        `let ${i} = 0;\n${label}: do {\n${body}\n} while (++${i} < ${limit});`,
      ]);
    };
    const forms = [declare, assign, assign, () => `if (${c()}) return ${e()};`];
    if (scope.labels.length > 0)
      forms.push(() => `if (${c()}) ${pick(['break', 'continue'])} ${pick(['', ...scope.labels])};`);
    if (depth > 0)
      forms.push(
        loop,
        loop,
        () => `if (${c()}) {\n${this.block(scope, depth - 1)}\n} else {\n${this.block(scope, depth - 1)}\n}`,
      );
    return pick(forms)();
  }

  body(values, helpers, depth) {
    const [p, q] = [`v${this.#names++}`, `v${this.#names++}`];
    const start = { values, helpers, variables: [], labels: [] };
    const scope = { ...start, values: [...values, p, q], variables: [p, q] };
    const declarations = `let ${p} = ${this.number(start, 1)}, ${q} = ${this.number(start, 0)};`;
    return `${declarations}\n${this.block(scope, depth)}\nreturn ${WATCH}(${this.number(scope, 2)} + ${p});`;
  }

  program() {
    const values = this.isGrid ? ['y', 'x', 'c', 'a.length'] : ['a', 'b', 'c'];
    const helper = `const helper = (m, n) => {\n${this.body(['m', 'n', 'c'], [], 1)}\n};`;
    return `(${this.isGrid ? '[y, x], ' : ''}a, b, c) => {\n${helper}\n${this.body(values, ['helper'], 2)}\n}`;
  }
}

function programs(isGrid) {
  return fc.noBias(fc.infiniteStream(fc.nat(2 ** 20))).map((stream) => {
    const text = new Writer(() => stream.next().value, isGrid).program();
    const source = text.replaceAll(WATCH, '');
    let wasRounded = false;
    const watch = (value) => {
      wasRounded ||= Math.abs(value) >= 2 ** 53 && Math.abs(value) <= 2 ** 64;
      return value;
    };
    const fn = new Function('watch', `return ${text.replaceAll(WATCH, 'watch')}`)(watch);
    /** Undefined where JavaScript may have rounded an integer that a kernel keeps exact. */
    const call = (...args) => {
      wasRounded = false;
      const result = fn(...args);
      return wasRounded ? undefined : result;
    };
    return { source, call, [fc.toStringMethod]: () => source };
  });
}

/** Functions of (a, b, c). */
export const elementwisePrograms = programs(false);
/** Functions of ([y, x], a, b, c), where a and b have two axes and c is a number. */
export const gridPrograms = programs(true);

const RANGES = {
  int8: [-128, 127],
  uint8: [0, 255],
  int16: [-32768, 32767],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
};

function elementsOf(dtype) {
  if (dtype === 'float64') {
    return fc.oneof(
      fc.integer({ min: -40, max: 40 }).map((n) => n / 4),
      fc.integer({ min: -4, max: 4 }),
      fc.double(),
    );
  }
  const [min, max] = RANGES[dtype];
  return fc.oneof(
    fc.integer({ min: Math.max(min, -9), max: 9 }),
    fc.integer({ min, max }),
    fc.constantFrom(min, max),
  );
}

/** A dtype, and that many of its elements. */
export function arraysOf(length) {
  return fc
    .constantFrom('float64', 'float64', ...Object.keys(RANGES))
    .chain((dtype) =>
      fc
        .array(elementsOf(dtype), { minLength: length, maxLength: length })
        .map((values) => ({ dtype, values })),
    );
}

export const numbers = fc.constantFrom(0, 1, 3, -2, 1000, 2 ** 30, 2 ** 40, 0.5, -1.25, Number.NaN, Infinity);
