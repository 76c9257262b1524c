import { homeUrl } from '../home.js';
import type { Recipe, Work } from '../layout/recipe.js';
import { encode } from './bytecode.js';

export function cpuRecipe({ program, domain: { extents, masks }, axes }: Work): Recipe {
  const { outer, length, inner } = axes ?? { outer: 0, length: 0, inner: 0 };
  const numbers = {
    outer,
    length,
    inner,
    ...Object.fromEntries(extents.map((extent, axis) => [`extent${axis}`, extent])),
  };
  return {
    key: `${extents.length} ${masks}`,
    source: () => ({ image: encode(program, masks), interpreter: homeUrl() }),
    launches: [{ entry: axes ? 'reduce' : 'map', numbers }],
    temporaryLength: 0,
  };
}
