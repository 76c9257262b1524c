import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Row } from './row.js';

/** Microseconds a call, by peer. A peer that has no form of a row is left out. */
export type PeerTimes = Readonly<Record<string, number>>;

export interface Peers extends Disposable {
  readonly versions: Readonly<Record<string, string>>;
  timeRound(row: Pick<Row, 'id' | 'calls' | 'per'>): Promise<PeerTimes>;
  /** Of the result of a job, or of a call of the sweep. */
  checksum(id: string): Promise<number>;
}

/** One Python process for the whole run, so that each row is measured right beside ours. */
export async function startPeers(): Promise<Peers> {
  const python = process.env.WARPDOCK_PYTHON ?? 'python3';
  const script = fileURLToPath(new URL('../peers/serve.py', import.meta.url));
  const child = spawn(python, [script], { stdio: ['pipe', 'pipe', 'inherit'] });
  child.on('error', () => child.stdout.push(null));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const answer = async <T>(): Promise<T> => {
    const { done, value } = await lines.next();
    if (done)
      throw new Error(`The peers stopped. They need ${python} with PyTorch and CuPy; --no-peers skips them.`);
    return JSON.parse(value);
  };
  return {
    versions: await answer(),
    timeRound({ id, calls, per = 1 }) {
      child.stdin.write(`${JSON.stringify({ id, calls, per })}\n`);
      return answer();
    },
    checksum(id) {
      child.stdin.write(`${JSON.stringify({ id, checksum: true })}\n`);
      return answer();
    },
    [Symbol.dispose]: () => void child.stdin.end(),
  };
}
