// From a request to its fields, and from an error to a status. The store checks the fields' values.
import type { IncomingMessage } from 'node:http';
import { type ErrorCode, WarpdockError } from '@warpdock/core';

const MAX_BYTES = 2 ** 20;

const STATUSES: Partial<Record<ErrorCode, number>> = {
  ERR_ARGUMENT: 400,
  ERR_SHAPE: 400,
  ERR_RANGE: 400,
  ERR_OUT_OF_MEMORY: 507,
};

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  return (error instanceof WarpdockError && STATUSES[error.code]) || 500;
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // What is over the limit is read but not kept, so that the client still gets its answer.
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BYTES) chunks.push(chunk);
  }
  if (bytes > MAX_BYTES) throw new Refusal(413, `The body has ${bytes} bytes, and may have ${MAX_BYTES}.`);
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${(error as Error).message}`);
  }
}

/** An unknown field is refused, since a misspelt `filter` would otherwise show what it was meant to hide. */
export async function readFields<Body>(
  request: IncomingMessage,
  known: readonly (keyof Body & string)[],
): Promise<Body> {
  const body = await readJson(request);
  const fields = `Its fields are ${known.join(', ')}.`;
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new Refusal(400, `The body must be an object. ${fields}`);
  const unknown = Object.keys(body).find((field) => !(known as readonly string[]).includes(field));
  if (unknown !== undefined)
    throw new Refusal(400, `The body has the unknown field ${JSON.stringify(unknown)}. ${fields}`);
  return body as Body;
}
