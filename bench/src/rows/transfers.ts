import { add } from '@warpdock/kernels-sum';
import { checkEach, checkSums, randomFloats } from '../data.js';
import type { Row } from '../row.js';

/** 256 MiB of float32. */
const LENGTH = 2 ** 26;

function uploadRow(id: string, title: string, isPinned: boolean, target?: number): Row {
  return {
    id,
    title,
    target,
    calls: 4,
    prepare(ctx) {
      const values = randomFloats(LENGTH, 'a');
      const buffer = ctx.empty('float32', LENGTH);
      const pinned = isPinned ? ctx.pinned('float32', LENGTH) : undefined;
      pinned?.set(values);
      return {
        run: () => (pinned ? buffer.writePinned(pinned) : buffer.write(values)),
        check: () => checkEach(buffer.readSync(), (index) => values[index] as number),
      };
    },
  };
}

function downloadRow(id: string, title: string, form: 'sync' | 'async' | 'pinned', target?: number): Row {
  return {
    id,
    title,
    target,
    calls: 4,
    prepare(ctx) {
      const values = randomFloats(LENGTH, 'a');
      const buffer = ctx.from(values);
      const into = form === 'pinned' ? ctx.pinned('float32', LENGTH) : new Float32Array(LENGTH).fill(-1);
      return {
        run: () => (form === 'sync' ? buffer.readSync({ into }) : buffer.read({ into })),
        check: () => checkEach(into, (index) => values[index] as number),
      };
    },
  };
}

export const TRANSFER_ROWS: readonly Row[] = [
  uploadRow('upload', 'Upload 256 MiB from an ordinary typed array', false, 4),
  downloadRow('download', 'Download 256 MiB into an existing one, `read`', 'async', 2.3),
  downloadRow('download-sync', 'The same with `readSync`', 'sync', 2.3),
  uploadRow('upload-pinned', 'Upload 256 MiB from pinned memory', true),
  downloadRow('download-pinned', 'Download 256 MiB into pinned memory', 'pinned'),
  {
    id: 'host-to-host',
    title: 'Host to host: upload two of 256 MiB, add, download',
    target: 3.5,
    calls: 2,
    prepare(ctx) {
      const [a, b] = [randomFloats(LENGTH, 'a'), randomFloats(LENGTH, 'b')];
      const into = new Float32Array(LENGTH).fill(-1);
      return {
        run: () => ctx.scope(() => add(ctx.from(a), ctx.from(b)).read({ into })),
        check: () => checkSums(into, a, b),
      };
    },
  },
];
