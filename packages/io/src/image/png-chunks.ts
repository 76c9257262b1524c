// sharp gives only the first frame of an animation, and stops reading once it has its pixels. So the chunks are checked here.
import crc32 from 'crc-32';
import { inSteps } from '../bytes/pace.js';
import { badFile, cutShort, quote } from '../errors.js';

const SIGNATURE_BYTES = 8;
/** A chunk has its length and its type before its data, and a checksum after. */
const FRAME_BYTES = 12;
const STEP_BYTES = 2 ** 20;

export async function checkChunks(name: string, bytes: Buffer): Promise<void> {
  for (let start = SIGNATURE_BYTES, type = ''; type !== 'IEND'; ) {
    const end = start + FRAME_BYTES + (start + 4 <= bytes.length ? bytes.readUInt32BE(start) : 0);
    if (end > bytes.length) throw cutShort(name, `its ${bytes.length} bytes end before its last chunk`);
    type = bytes.toString('latin1', start + 4, start + 8);
    const checked = bytes.subarray(start + 4, end - 4);
    let sum = 0;
    const add = (from: number, to: number): void => {
      sum = crc32.buf(checked.subarray(from, to), sum);
    };
    await inSteps(checked.length, add, STEP_BYTES);
    if (sum !== bytes.readInt32BE(end - 4))
      throw badFile(name, `it is damaged: the chunk ${quote(type)} at byte ${start} has a wrong checksum.`);
    if (type === 'acTL')
      throw badFile(
        name,
        'it is an animated PNG, and only still images can be read. Save each frame as a file.',
      );
    start = end;
  }
}
