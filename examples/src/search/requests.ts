// From a request's body to a checked query.
import type { IncomingMessage } from 'node:http';
import type { Query } from './collection.js';

const MOST_K = 1024;
const BYTES_PER_NUMBER = 64;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function readJson(request: IncomingMessage, mostBytes: number): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // What is over the limit is read but not kept, so that the client still gets its answer.
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= mostBytes) chunks.push(chunk);
  }
  if (bytes > mostBytes) throw new Refusal(413, `The body has ${bytes} bytes, and may have ${mostBytes}.`);
  try {
    return Object(JSON.parse(Buffer.concat(chunks).toString()));
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${(error as Error).message}`);
  }
}

function isWithin(value: unknown, least: number, most: number): value is number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
}

/** `greatest` is the greatest magnitude that the vectors' dtype holds. */
export async function readQuery(
  request: IncomingMessage,
  dimension: number,
  greatest: number,
): Promise<Query> {
  const { vector, k = 10, tag } = await readJson(request, 1024 + BYTES_PER_NUMBER * dimension);
  const fits = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) <= greatest;
  if (!Array.isArray(vector) || vector.length !== dimension || !vector.every(fits))
    throw new Refusal(400, `vector must be an array of ${dimension} numbers within ±${greatest}.`);
  if (!isWithin(k, 1, MOST_K)) throw new Refusal(400, `k must be a whole number from 1 to ${MOST_K}.`);
  if (tag !== undefined && !isWithin(tag, -(2 ** 31), 2 ** 31 - 1))
    throw new Refusal(400, 'tag must be a 32-bit integer.');
  return { vector, k, tag };
}
