// The eigenvalues and vectors of a diagonal matrix of poles plus strength × z zᵀ, for each part that a level joins. It is all in
// float64, with a thread for each pole.
import { fma, kernel } from '@warpdock/jit';
import { EPSILON, type Float, type FloatArray } from '../floats.js';

/**
 * The fields of an entry. A part's entries ascend by their poles.
 * - SOURCE is the vector of the halves that it stands for.
 * - Z is 0 if the pole is an eigenvalue already. Otherwise an eigenvalue lies at ORIGIN + OFFSET, before the pole of the entry NEXT.
 * - PARTNER is the earlier entry whose z was rotated into this one's by COSINE and SINE, or -1.
 */
const [POLE, SOURCE, Z, NEXT, ORIGIN, OFFSET, WEIGHT, PARTNER, COSINE, SINE] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
export const FIELDS = 10;

type Entries = FloatArray<3>;

/** An offset is no less than this share of its interval. */
const LEAST_SHARE = 2 ** -256;
/** Eight find an offset's exponent, and the others a bit each. */
const BISECTIONS = 12;
/** No pole is nearer than the offset is long, so each of these squares its relative error. */
const NEWTON_STEPS = 4;

/** The part that an index is in, and the place of its cut. */
function partOf(index: number, half: number, n: number): { first: number; cut: number; end: number } {
  const first = index & (-2 * half);
  return { first, cut: (first + half - 1) | 0, end: Math.min(n, first + 2 * half) };
}

export function joinerOf(dtype: Float) {
  const [epsilon, closest] = [EPSILON[dtype], 8 * EPSILON.float64];
  const uses = {
    ...{ POLE, SOURCE, Z, NEXT, ORIGIN, OFFSET, WEIGHT, PARTNER, COSINE, SINE },
    ...{ LEAST_SHARE, BISECTIONS, NEWTON_STEPS, epsilon, closest, partOf, fma },
  };
  const optionsFor = (name: string) =>
    ({ name: `eigh.${name}`, block: [1, 32], precision: 'float64', uses }) as const;

  const arrange = kernel(
    (
      { blockIdx, globalIdx },
      poles: FloatArray<2>,
      vectors: FloatArray<3>,
      bands: FloatArray<3>,
      all: Entries,
      half: number,
    ) => {
      const [matrix, own, n] = [blockIdx.x, globalIdx.y, poles.shape[1]];
      if (own >= n) return;
      const { first, cut, end } = partOf(own, half, n);
      // Even with NaN, each entry must get a place of its own.
      const poleAt = (i: number): number => poles[matrix][i] || 0;
      let place = first;
      for (let i = first; i < end; i++)
        if (poleAt(i) < poleAt(own) || (poleAt(i) === poleAt(own) && i < own)) place = (place + 1) | 0;
      const entry = all[matrix][place];
      [entry[POLE], entry[SOURCE]] = [poles[matrix][own], own];
      entry[Z] =
        own <= cut
          ? (vectors[matrix][own][cut] ?? 0)
          : Math.sign(bands[matrix][1][cut]) * vectors[matrix][own][cut + 1];
    },
    optionsFor('arrange'),
  );

  // A thread sets aside the poles of a part whose z is negligible, and one of any two that nearly coincide.
  const deflate = kernel(({ blockIdx, globalIdx }, bands: FloatArray<3>, all: Entries, half: number) => {
    const entries = all[blockIdx.x];
    if (globalIdx.y * 2 * half >= entries.length) return;
    const { first, cut, end } = partOf((globalIdx.y * 2 * half) | 0, half, entries.length);
    const strength = Math.abs(bands[blockIdx.x][1][cut] ?? 0);
    const tolerance = Math.max(
      epsilon,
      closest * Math.abs(entries[first][POLE]),
      closest * Math.abs(entries[end - 1][POLE]),
    );
    let [earlier, last, lastPole, lastZ] = [-1, -1, 0, 0];
    for (let i = first; i < end; i++) {
      const entry = entries[i];
      let [pole, z] = [entry[POLE], entry[Z]];
      [entry[PARTNER], entry[NEXT]] = [-1, -1];
      if (!(strength * Math.abs(z) > tolerance)) {
        entry[Z] = 0;
        continue;
      }
      const length = Math.sqrt(z * z + lastZ * lastZ);
      const [cosine, sine, gap] = [z / length, -lastZ / length, pole - lastPole];
      if (last >= 0 && Math.abs(gap * cosine * sine) <= tolerance) {
        [entries[last][POLE], entries[last][Z]] = [fma(gap, sine * sine, lastPole), 0];
        [pole, z] = [fma(gap, cosine * cosine, lastPole), length];
        [entry[POLE], entry[Z], entry[PARTNER], entry[COSINE], entry[SINE]] = [pole, z, last, cosine, sine];
      } else earlier = last;
      if (earlier >= 0) entries[earlier][NEXT] = i;
      [last, lastPole, lastZ] = [i, pole, z];
    }
  }, optionsFor('deflate'));

  // Each root of 1 + strength Σ z² / (pole - x) is found as an offset from the nearer pole, which keeps their difference accurate.
  const solve = kernel(
    ({ blockIdx, globalIdx }, bands: FloatArray<3>, all: Entries, values: FloatArray<2>, half: number) => {
      const [entries, own] = [all[blockIdx.x], globalIdx.y];
      if (own >= entries.length) return;
      const entry = entries[own];
      values[blockIdx.x][own] = entry[POLE];
      if (entry[Z] === 0) return;
      const { first, cut, end } = partOf(own, half, entries.length);
      const strength = Math.abs(bands[blockIdx.x][1][cut]);
      const evaluate = (origin: number, offset: number): { value: number; slope: number } => {
        let [total, squares] = [0, 0];
        for (let i = first; i < end; i++) {
          const [z, distance] = [entries[i][Z] ?? 0, (entries[i][POLE] ?? 0) - origin - offset];
          const ratio = z / (z === 0 ? 1 : distance);
          total = fma(z, ratio, total);
          squares = fma(ratio, ratio, squares);
        }
        return { value: fma(strength, total, 1), slope: strength * squares };
      };
      // The squares of z add up to 2, which bounds the last root.
      const nextPole = entries[entry[NEXT] | 0]?.[POLE] ?? Number.NaN;
      let high = entry[NEXT] < 0 ? 3 * strength : (nextPole - entry[POLE]) / 2;
      const isAbove = entry[NEXT] < 0 || evaluate(entry[POLE], high).value > 0;
      const [origin, direction] = isAbove ? [entry[POLE], 1] : [nextPole, -1];
      let low = high * LEAST_SHARE;
      let guess = Math.sqrt(low * high);
      for (let step = 0; step < BISECTIONS + NEWTON_STEPS; step++) {
        const { value, slope } = evaluate(origin, direction * guess);
        if (value > 0 === isAbove) high = guess;
        else low = guess;
        guess =
          step < BISECTIONS
            ? Math.sqrt(low * high)
            : Math.min(high, Math.max(low, guess - (direction * value) / slope));
      }
      [entry[ORIGIN], entry[OFFSET], values[blockIdx.x][own]] = [
        origin,
        direction * guess,
        origin + direction * guess,
      ];
    },
    optionsFor('solve'),
  );

  // Gu and Eisenstat's weights are the z for which the roots found are exact. So the vectors are orthogonal however close those are.
  const weigh = kernel(({ blockIdx, globalIdx }, all: Entries, half: number) => {
    const [entries, own] = [all[blockIdx.x], globalIdx.y];
    if (own >= entries.length) return;
    const { first, end } = partOf(own, half, entries.length);
    const [pole, z] = [entries[own][POLE], entries[own][Z]];
    let product = 1;
    for (let i = first; i < end; i++) {
      const other = entries[i];
      const factor = (other[ORIGIN] - pole + other[OFFSET]) / (i === own ? 1 : other[POLE] - pole);
      product *= other[Z] === 0 ? 1 : factor;
    }
    entries[own][WEIGHT] = z === 0 ? 0 : Math.sign(z) * Math.sqrt(Math.abs(product));
  }, optionsFor('weigh'));

  // Each column of `mixes` says how much of each of the halves' vectors is in one of the part's.
  const mix = kernel(({ blockIdx, globalIdx }, all: Entries, mixes: FloatArray<3>, half: number) => {
    const [entries, own] = [all[blockIdx.x], globalIdx.y];
    if (own >= entries.length) return;
    const { first, end } = partOf(own, half, entries.length);
    const [isSetAside, origin, offset] = [entries[own][Z] === 0, entries[own][ORIGIN], entries[own][OFFSET]];
    const shareOf = (i: number): number => {
      const share = entries[i][WEIGHT] / (entries[i][POLE] - origin - offset);
      return isSetAside ? Number(i === own) : entries[i][Z] === 0 ? 0 : share;
    };
    let squares = 0;
    for (let i = first; i < end; i++) squares = fma(shareOf(i), shareOf(i), squares);
    const scale = 1 / Math.sqrt(squares);
    // The rotations are undone from the last. Each passes a share on to its partner.
    let [partner, passed] = [-1, 0];
    for (let i = end - 1; i >= first; i--) {
      const entry = entries[i];
      let share = i === partner ? passed : shareOf(i);
      if (entry[PARTNER] >= 0) {
        partner = entry[PARTNER] | 0;
        const other = shareOf(partner);
        [share, passed] = [
          entry[SINE] * other + entry[COSINE] * share,
          entry[COSINE] * other - entry[SINE] * share,
        ];
      }
      mixes[blockIdx.x][entry[SOURCE] | 0][own] = share * scale;
    }
  }, optionsFor('mix'));

  return { arrange, deflate, solve, weigh, mix };
}
