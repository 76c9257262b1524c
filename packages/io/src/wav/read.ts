// A WAV file as an array with a row for each channel.
import type { DeviceBuffer } from '@warpdock/core';
import { sizeOf, viewBytes } from '@warpdock/core/extend';
import type { RandomAccessFile } from '../bytes/random-access.js';
import { ByteSource } from '../bytes/source.js';
import { type Contents, type Request, rowsPerBatch } from '../contents.js';
import { bytesOf, valuesType } from '../host/values.js';
import { storedArray } from '../stored/array.js';
import { byteLengthOf } from '../write/source.js';
import { readSound, type Sound } from './header.js';
import { decodeChannel, dtypeOf, type Floats } from './samples.js';

/** Decoding this much of the file holds the event loop for a few milliseconds. */
const BLOCK_BYTES = 2 ** 21;
/** To give the channels in order, the file is read once for as many of them as fit in this. */
const GROUP_BYTES = 2 ** 26;

export async function openWav(source: ByteSource, request: Request): Promise<Contents> {
  const file = await source.rest();
  const sound = await readSound(file, request.options);
  const { channels, frames, sampleRate } = sound;
  const layout = { dtype: dtypeOf(sound), shape: channels === 1 ? [frames] : [channels, frames] };

  async function fill(buffer: DeviceBuffer): Promise<void> {
    const target = viewBytes(buffer);
    for await (const [offset, bytes] of piecesOf(file, sound, 0, channels))
      target.subarray(offset, offset + bytes.length).write(bytes);
  }
  const rows = ByteSource.ofStream(file.name, inRowOrder(file, sound), undefined, byteLengthOf(layout));
  return { ...storedArray('wav', rows, layout, request), stored: { ...layout, fill }, sampleRate };
}

/** The floats of `count` channels, a piece at a time, with its offset among their bytes. Each is good until the next. */
async function* piecesOf(
  file: RandomAccessFile,
  sound: Sound,
  first: number,
  count: number,
): AsyncGenerator<[offset: number, bytes: Uint8Array]> {
  const { frames, start } = sound;
  const frameBytes = sound.channels * sound.sampleBytes;
  const step = Math.min(frames, rowsPerBatch(frameBytes, BLOCK_BYTES));
  const block = new Uint8Array(step * frameBytes);
  const view = new DataView(block.buffer);
  const floats = new (valuesType(dtypeOf(sound)))(step) as Floats;
  for (let done = 0; done < frames; done += step) {
    const piece = floats.subarray(0, frames - done);
    await file.fill(block.subarray(0, piece.length * frameBytes), start + done * frameBytes);
    for (let row = 0; row < count; row++) {
      decodeChannel(sound, view, first + row, piece);
      yield [(row * frames + done) * floats.BYTES_PER_ELEMENT, bytesOf(piece)];
    }
  }
}

async function* inRowOrder(file: RandomAccessFile, sound: Sound): AsyncGenerator<Uint8Array> {
  const rowBytes = sound.frames * sizeOf(dtypeOf(sound));
  const step = rowsPerBatch(rowBytes, GROUP_BYTES);
  for (let first = 0; first < sound.channels; first += step) {
    const count = Math.min(step, sound.channels - first);
    const group = count > 1 ? new Uint8Array(count * rowBytes) : undefined;
    for await (const [offset, bytes] of piecesOf(file, sound, first, count)) {
      if (group) group.set(bytes, offset);
      else yield bytes;
    }
    if (group) yield group;
  }
}
