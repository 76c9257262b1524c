// The PTX that a call would give a card, on a machine that needs no card.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { cudaRecipe } from '../../dist/cuda/backend.js';
import { define } from '../../dist/kernel/definition.js';
import { checkDimensions } from '../../dist/kernel/dimensions.js';
import { methodOf } from '../../dist/kernel/request.js';
import { callOf, programOf } from '../../dist/kernel/work.js';

const folder = mkdtempSync(join(tmpdir(), 'warpdock-'));
afterAll(() => rmSync(folder, { recursive: true }));

export const wasBuiltWithCuda =
  'templates' in JSON.parse(readFileSync(new URL('../../lib/ptx.json', import.meta.url), 'utf8'));

let address = 0n;

/** All that the emitter reads of a buffer. It takes no memory, so it can be of any size. */
export const described = (dtype, shape, offset = 0) => ({
  dtype,
  shape,
  length: shape.reduce((a, b) => a * b, 1),
  pointer: (++address << 48n) + BigInt(offset),
});

export function ptxOf(
  kind,
  source,
  args,
  { reduction, uses, to, precision, block, name, capability = 75, ...options } = {},
) {
  const definition = define(kind, source, {
    uses,
    precision,
    name,
    ...(kind === 'kernel' ? { block } : { to }),
  });
  const dimensions = definition.block && checkDimensions(definition.block, { grid: 1, ...options });
  const request = { args, outs: [], seed: 0n, dimensions, ...options };
  const method = methodOf(definition, reduction);
  const call = callOf(method, request);
  return cudaRecipe({ ...call.work, program: programOf(method, request, call).program }, capability).source()
    .image;
}

/** What ptxas says of it, which is nothing if all is well. */
export function complaintsAbout(ptx, architecture = 'sm_75') {
  const file = join(folder, 'module.ptx');
  writeFileSync(file, ptx);
  const { stderr, error } = spawnSync('ptxas', [`-arch=${architecture}`, '-o', `${file}.cubin`, file], {
    encoding: 'utf8',
  });
  if (error) throw error;
  return stderr;
}
