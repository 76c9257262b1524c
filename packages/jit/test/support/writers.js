// Random functions of the subset, as source text. They use only operations that are exact in float64.

/** Stands before each sum and product, so that the reference can watch their results. */
export const WATCH = '§';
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

export class Writer {
  #names = 0;
  /** What follows the digits of an integer. */
  suffix = '';
  assignments = ['+=', '-=', '*=', '^=', '>>='];

  constructor(random, isGrid) {
    this.pick = (choices) => choices[random() % choices.length];
    this.isGrid = isGrid;
  }

  constant() {
    return this.pick(CONSTANTS);
  }

  /** Stands around each number that a fraction can be made from. */
  source(text) {
    return text;
  }

  bits(e) {
    const { pick } = this;
    return pick([() => `(${e()} ${pick(['&', '|', '^', '<<', '>>', '>>>'])} ${e()})`, () => `(~${e()})`])();
  }

  /** A whole number from 0 to 7. */
  limit(text) {
    return `(${text} & 7)`;
  }

  tests(e) {
    return [() => `${this.pick(['isNaN', 'isFinite', 'Number.isInteger'])}(${e()})`];
  }

  result(text) {
    return text;
  }

  number(scope, depth) {
    const { pick } = this;
    if (depth <= 0)
      return pick([this.constant(), pick(scope.values), pick(scope.values), pick(scope.values)]);
    const e = () => this.number(scope, depth - pick([1, 1, 2]));
    const c = () => this.condition(scope, depth - 1);
    const helpers = scope.helpers.map((name) => () => `${name}(${e()}, ${e()})`);
    return pick([...this.forms(scope, e, c), ...helpers])();
  }

  forms(scope, e, c) {
    const { pick } = this;
    // A kernel's integers have no -0, and adding 0 removes JavaScript's.
    const divisor = () => `(${this.source(e())} + 0)`;
    const forms = [
      () => `${WATCH}(${e()} ${pick(['+', '-'])} ${e()})`,
      () => `${WATCH}(${e()} ${pick(['+', '-', '*'])} ${e()})`,
      () => `(${e()} ${pick(['/', '%'])} ${divisor()})`,
      () => this.bits(e),
      () => `(${pick(['-', '+'])}${e()})`,
      () =>
        `Math.${pick(['floor', 'ceil', 'round', 'trunc'])}(${pick([e, () => `${e()} / ${divisor()}`])()})`,
      () => `Math.${pick(['abs', 'sign', 'sqrt', 'fround', 'clz32'])}(${this.source(e())})`,
      () => `Math.${pick(['min', 'max', 'imul'])}(${e()}, ${e()})`,
      () => `(${c()} ? ${e()} : ${e()})`,
      () => `(${e()} ${pick(['&&', '||'])} ${e()})`,
      () => `(+${c()})`,
      () => `([${e()}, ${e()}, ${e()}][${e()}] ?? ${e()})`,
    ];
    const index = () =>
      pick([e, () => `${pick(['y', 'x'])} + ${pick(['1', '-1', '0', pick(scope.values)])}`])();
    if (this.isGrid)
      forms.push(...new Array(3).fill(() => `(${pick(['a', 'b'])}[${index()}]?.[${index()}] ?? ${e()})`));
    return forms;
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
      ...this.tests(e),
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
        () => `${WATCH}(${name} ${pick(this.assignments)} ${e()});`,
        () => `${WATCH}(${pick([`${name}++`, `--${name}`])});`,
      ])();
    };
    const loop = () => {
      const [i, label] = [`i${this.#names++}`, `loop${this.#names++}`];
      const inner = { ...scope, values: [...scope.values, i], labels: [...scope.labels, label] };
      const [limit, body] = [
        this.limit(pick([e, () => pick(['c', `3${this.suffix}`])])()),
        this.block(inner, depth - 1),
      ];
      return pick([
        `${label}: for (let ${i} = 0${this.suffix}; ${i} < ${limit}; ${i}++) {\n${body}\n}`,
        `let ${i} = ${limit};\n${label}: while (${i}-- > 0) {\n${body}\n}`,
        `let ${i} = 0${this.suffix};\n${label}: do {\n${body}\n} while (++${i} < ${limit});`,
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
    const main = `const main = () => {\n${this.body(values, ['helper'], 2)}\n};`;
    return `(${this.isGrid ? '[y, x], ' : ''}a, b, c, s) => {\n${helper}\n${main}\nreturn ${this.result('main()')};\n}`;
  }

  /** Whether JavaScript and a kernel may differ about this result of a sum or a product. */
  isInDoubt(value) {
    return Math.abs(value) >= 2 ** 53 && Math.abs(value) <= 2 ** 64;
  }
}

/**
 * a and b are integers, and s is a narrow float that is only compared and chosen. Every fraction and large constant is
 * made from a, since what is made from constants alone may be float32.
 */
export class MixedWriter extends Writer {
  constant() {
    const text = super.constant();
    return text.includes('.') || text.length > 9 ? this.source(text) : text;
  }

  source(text) {
    return `(${this.isGrid ? 'a[0][0]' : 'a'} * 0 + ${text})`;
  }

  get s() {
    return this.isGrid ? 's[y][x]' : 's';
  }

  tests(e) {
    return [...super.tests(e), () => `(${e()} ${this.pick(['<', '>=', '==='])} ${this.s})`];
  }

  result(text) {
    const { s } = this;
    return this.pick([
      text,
      `Math.max(${text}, ${s})`,
      `Math.min(${s}, ${text})`,
      `${s} > 0 ? ${text} : ${s}`,
    ]);
  }
}

/** The same for 64-bit data, which JavaScript is given as numbers. So its bits are only taken as 32. */
export class TimeWriter extends MixedWriter {
  assignments = ['+=', '-=', '*='];

  bits(e) {
    return `(${e()} ${this.pick(['|', '>>>'])} 0)`;
  }

  limit(text) {
    return `((${text} | 0) & 7)`;
  }

  isInDoubt(value) {
    return Number.isFinite(value) && Math.abs(value) >= 2 ** 53;
  }
}

const BIGINTS = [
  0n,
  1n,
  2n,
  7n,
  32n,
  63n,
  1000n,
  2n ** 32n,
  2n ** 53n + 1n,
  0xbf58476d1ce4e5b9n,
  -1n,
  -(2n ** 63n),
];

/** a, b and c are bigints. */
export class BigintWriter extends Writer {
  suffix = 'n';
  assignments = ['+=', '-=', '*=', '^=', '&='];

  constant() {
    return `(${this.pick(BIGINTS)}n)`;
  }

  limit(text) {
    return `(${text} & 7n)`;
  }

  tests(e) {
    return [() => `(${e()} ${this.pick(['<', '>=', '=='])} s)`];
  }

  result(text) {
    return `${text} + 0n`;
  }

  forms(_, e, c) {
    const { pick } = this;
    const mayOverflow = () =>
      pick([
        () => `${e()} ${pick(['+', '-', '*', '&', '|', '^'])} ${e()}`,
        () => `${e()} ${pick(['+', '-', '*', '&', '|', '^'])} ${e()}`,
        () =>
          `${e()} ${pick(['<<', '>>'])} ${pick([() => pick(['1n', '33n', '64n']), () => `${e()} % 70n`])()}`,
        () => `${pick(['-', '~'])}${e()}`,
      ])();
    const wrapped = () =>
      `BigInt.${pick(['asIntN', 'asUintN'])}(${pick([64, 64, 64, 1, 32, 40])}, ${mayOverflow()})`;
    return [
      wrapped,
      wrapped,
      () => `${WATCH}(${mayOverflow()})`,
      () => `${WATCH}(${e()} / ${e()})`,
      () => `(${e()} % ${e()})`,
      () => `(${e()} >> (${e()} & 127n))`,
      () => `(${c()} ? ${e()} : ${e()})`,
      () => `(${e()} ${pick(['&&', '||'])} ${e()})`,
      () => `BigInt(${pick([c, () => `Number(${e()} >> 20n)`])()})`,
    ];
  }

  isInDoubt(value) {
    // After `v++` it is the old value that is watched.
    return value < -(2n ** 63n) || value + 1n >= 2n ** 63n;
  }
}
