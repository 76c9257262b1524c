// A place that different paths store to: a variable, or the result of a branch or a call.
//
// A slot's kind must hold everything that is ever stored in it, which a loop makes known only afterwards. So a
// function is compiled again and again, with the same slots, until none of them changes.
import type { Register } from '../ir/registers.js';
import { fitsIn, INT64, isSame, join, type Kind, UINT64, WIDE, widened } from '../numbers/kinds.js';
import { type Arithmetic, registerAs, type Scalar, scalar, typeOf } from '../numbers/scalar.js';
import { absentLike, leavesOf, mapLeaves, structureOf } from './leaves.js';
import { UNDEFINED, type Value } from './values.js';

/** One compilation of the whole function. */
export interface Pass extends Arithmetic {
  /** Something that earlier code relied on has turned out differently, so another pass is needed. */
  isStale: boolean;
}

/**
 * For this many passes the bounds grow only as far as they must. After that they grow in large steps, so that the
 * passes end.
 */
const PATIENCE = 2;

class Cell {
  #kind: Kind;
  #register: Register;
  /** Set for as long as every store has been this one constant. */
  #only: Scalar | undefined;
  readonly #grewIn = new Set<Pass>();

  constructor(pass: Pass, first: Scalar) {
    this.#kind = first.kind;
    this.#register = { type: typeOf(pass, first.kind) };
    this.#only = first.constant === undefined ? undefined : first;
  }

  store(pass: Pass, value: Scalar): void {
    if (this.#only && !Object.is(this.#only.constant, value.constant)) {
      this.#only = undefined;
      pass.isStale = true;
    }
    const kind = this.#kindWith(pass, value.kind);
    if (!isSame(kind, this.#kind)) {
      this.#kind = kind;
      this.#register = { type: typeOf(pass, kind) };
      this.#grewIn.add(pass);
      pass.isStale = true;
    }
    pass.builder.assign(this.#register, registerAs(pass, value, this.#register.type));
  }

  /** A copy, since a later store must not change a value that was read before it. */
  load({ builder }: Pass): Scalar {
    return this.#only ?? scalar(this.#kind, builder.compute('copy', this.#register));
  }

  #kindWith(pass: Pass, stored: Kind): Kind {
    const [before, after] = [this.#kind, join(this.#kind, stored)];
    if (before.name !== 'integer' || after.name !== 'integer') return after;
    if (this.#grewIn.size < PATIENCE || isSame(before, after)) return after;
    const full = fitsIn(after, INT64) ? INT64 : UINT64;
    return widened(before, after) ?? (after.wraps || pass.keepsIntegers ? full : WIDE);
  }
}

export class Slot {
  /** The first value stored that wasn't undefined. All the others must have its structure. */
  #template: Value | undefined;
  #cells: Cell[] = [];
  /** A value that didn't match the template. That is an error only if the slot is loaded. */
  #stranger: Value | undefined;

  store(pass: Pass, given: Value): void {
    if (
      given.form !== 'undefined' &&
      (!this.#template || (given.form === 'unknown' && this.#template.form !== 'unknown'))
    ) {
      this.#template = given;
      this.#cells = leavesOf(given).map((leaf) => new Cell(pass, leaf));
      pass.isStale = true;
    }
    const template = this.#template;
    if (!template || template.form === 'unknown' || this.#stranger) return;
    const value = given.form === 'undefined' ? absentLike(template) : given;
    if (structureOf(value) === undefined || structureOf(value) !== structureOf(template)) {
      this.#stranger = value;
      pass.isStale = true;
      return;
    }
    for (const [index, leaf] of leavesOf(value).entries()) this.#cells[index]?.store(pass, leaf);
  }

  /** The two values that can't share it, if there are any. */
  get conflict(): readonly [Value, Value] | undefined {
    return this.#template && this.#stranger && this.#template.form !== 'unknown'
      ? [this.#template, this.#stranger]
      : undefined;
  }

  load(pass: Pass): Value {
    if (!this.#template || this.#template.form === 'unknown') return this.#template ?? UNDEFINED;
    const cells = this.#cells.values();
    return mapLeaves(this.#template, () => (cells.next().value as Cell).load(pass));
  }
}
