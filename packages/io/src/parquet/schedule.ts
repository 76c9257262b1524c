// Groups the row groups into batches, and keeps several under way within the workspace's memory.
import { pace } from '../bytes/pace.js';
import { readAhead } from '../bytes/read-ahead.js';
import type { Workspace } from '../device/workspace.js';
import type { Group, ParquetFile, Selection } from './file.js';
import { costOf, GroupSteps, type Part, unpackGroups } from './parts.js';

/** A card takes some milliseconds to unpack a batch, however small, and so needs several at once. */
const IN_FLIGHT = { cuda: { unpacking: 4, decoding: 2 }, cpu: { unpacking: 1, decoding: 2 } };
/** One step of a large group is decoded while two are waiting or in use. */
const STEPS_IN_FLIGHT = 3;
/** These limit the open files, and the time for which planning a batch holds the event loop. */
const MOST_PER_BATCH = { files: 128, chunks: 2048 };

type Decode = () => Promise<Part>;
type Unpack = () => Promise<Decode>;

/** The caller closes each part's memory. */
export function partsOf(work: Workspace, files: AsyncIterable<ParquetFile>): AsyncGenerator<Part> {
  const { unpacking, decoding } = IN_FLIGHT[work.context.device.kind];
  return readAhead<Part>(readAhead<Decode>(tasksOf(work, files), unpacking), decoding);
}

async function* tasksOf(work: Workspace, files: AsyncIterable<ParquetFile>): AsyncGenerator<Unpack> {
  const inFlight = IN_FLIGHT[work.context.device.kind];
  let pending: { selection: Selection; groups: Group[]; cost: number; files: number } | undefined;
  async function* flush(): AsyncGenerator<Unpack> {
    const taken = pending;
    pending = undefined;
    // Several batches start at once, and each takes a while to plan.
    if (pace.isDue) await pace.pause();
    if (taken) yield () => unpackGroups(work, taken.selection, taken.groups);
  }
  for await (const { selection, groups } of files) {
    if (pending && (pending.selection.key !== selection.key || pending.files++ === MOST_PER_BATCH.files))
      yield* flush();
    for (const group of groups) {
      const { unpacking, decoding } = costOf(selection, group);
      const cost = inFlight.unpacking * unpacking + inFlight.decoding * decoding;
      if (
        pending &&
        (pending.cost + cost > work.bytes ||
          pending.groups.length * selection.leaves.length >= MOST_PER_BATCH.chunks)
      )
        yield* flush();
      if (cost > work.bytes) {
        const steps = Math.ceil((STEPS_IN_FLIGHT * Math.max(unpacking, decoding)) / work.bytes);
        yield* stepsOf(new GroupSteps(work, selection, group, Math.ceil(group.rows / steps)));
        continue;
      }
      pending ??= { selection, groups: [], cost: 0, files: 1 };
      pending.groups.push(group);
      pending.cost += cost;
    }
  }
  yield* flush();
}

/** Only a decoded step shows where the next one starts, so these do all their work in the first stage. */
async function* stepsOf(steps: GroupSteps): AsyncGenerator<Unpack> {
  while (!steps.isDone) {
    let part: Promise<Part> | undefined;
    yield () => {
      part = steps.next();
      return part.then((done) => async () => done);
    };
    await part;
  }
}
