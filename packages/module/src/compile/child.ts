// The process that blocking.ts waits for.
import { json } from 'node:stream/consumers';
import { serialize } from 'node:v8';
import type { Answer } from './blocking.js';
import { compileWithCache } from './cache.js';
import type { Request } from './request.js';

const answer: Answer = await compileWithCache((await json(process.stdin)) as Request).catch(
  ({ code, message }) => ({ code, message }),
);
process.stdout.write(serialize(answer));
