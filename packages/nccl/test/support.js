// Runs each rank in a process of its own: with the real NCCL on a card, and otherwise with the stand-ins.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { temporaryFolder } from '../../core/test/support/folder.js';

export { temporaryFolder };

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const isReal = /^cuda/.test(process.env.WARPDOCK_DEVICE ?? '');
/** Long enough for the ranks to start and join, and short enough to wait for. */
export const SHORT_TIMEOUT = isReal ? 8000 : 2500;

export const STAND_INS = {
  WARPDOCK_IMITATE_SM: '',
  LD_LIBRARY_PATH: `${here('../../core/test/fixtures/stand-in/lib')}:${here('fixtures/lib')}`,
  WARPDOCK_NCCL: '',
};

/** NCCL lets ranks share a card only if it takes them for different machines. They talk over loopback. */
export const sharingOneCard = (rank) => ({
  NCCL_HOSTID: `rank-${rank}`,
  NCCL_SOCKET_IFNAME: 'lo',
  NCCL_IB_DISABLE: '1',
  NCCL_DEBUG: 'NONE',
});

/** Resolves with the last line that the program printed, as JSON, or with the signal that killed it. */
export async function resultOf(program, args, env) {
  const child = spawn(program, args, { cwd: here('.'), env: { ...process.env, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (signal === 'SIGKILL') return signal;
  expect({ status, signal }, stderr).toEqual({ status: 0, signal: null });
  return JSON.parse(stdout.trim().split('\n').at(-1));
}

/** Runs a function's source as one rank. The process must then end by itself. */
export function runRank(scenario, { rank, size, folder, env, ...values }) {
  const source = `
    import { toolsFor } from './fixtures/rank.js';
    const result = await (${scenario})(toolsFor(${JSON.stringify({ rank, size, folder, ...values })}));
    console.log(JSON.stringify(result ?? null));`;
  return resultOf(process.execPath, ['--input-type=module', '-e', source], {
    WARPDOCK_DEVICE: 'cuda',
    ...(isReal ? sharingOneCard(rank) : STAND_INS),
    ...env,
  });
}

export function runRanks(size, scenario, { folder = temporaryFolder(), ...more } = {}) {
  return Promise.all(
    Array.from({ length: size }, (_, rank) => runRank(scenario, { rank, size, folder, ...more })),
  );
}

export const failure = (code, message) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });
