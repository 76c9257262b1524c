// PNG and WAV files, made and read by the formats' descriptions.
import { deflateSync, inflateSync } from 'node:zlib';
import crc32 from 'crc-32';

/** By PNG's colour type. */
const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

function words(method, bytes, values) {
  const buffer = Buffer.alloc(bytes * values.length);
  for (const [index, value] of values.entries()) buffer[method](value, index * bytes, bytes);
  return buffer;
}

export const big = (bytes, ...values) => words('writeUIntBE', bytes, values);
export const little = (bytes, ...values) => words('writeUIntLE', bytes, values);

export function pngChunk(type, data = []) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([big(4, data.length), body, big(4, crc32.buf(body) >>> 0)]);
}

/** `chunks` come before the pixels. With fewer than 8 bits, `data` has them packed. */
export function png([height, width, channels = 1], data, { bits = 8, colour, chunks = [] } = {}) {
  const type = colour ?? [0, 4, 2, 6][channels - 1];
  const pixels = words('writeUIntBE', Math.ceil(bits / 8), data);
  const rowBytes = Math.ceil((width * channels * bits) / 8);
  const rows = [];
  for (let at = 0; at < pixels.length; at += rowBytes)
    rows.push(Buffer.of(0), pixels.subarray(at, at + rowBytes));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    pngChunk('IHDR', [...big(4, width, height), bits, type, 0, 0, 0]),
    ...chunks,
    pngChunk('IDAT', deflateSync(Buffer.concat(rows))),
    pngChunk('IEND'),
  ]);
}

export function parsePng(bytes) {
  const [width, height, size, channels] = [
    bytes.readUInt32BE(16),
    bytes.readUInt32BE(20),
    bytes[24] / 8,
    CHANNELS[bytes[25]],
  ];
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at))
    if (bytes.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  const [filtered, step] = [inflateSync(Buffer.concat(parts)), size * channels];
  const data = [];
  let above = Buffer.alloc(width * step);
  for (let at = 0; at < filtered.length; at += 1 + above.length) {
    const row = filtered.subarray(at + 1, at + 1 + above.length);
    for (let index = 0; index < row.length; index++) {
      const [a, b, c] = [row[index - step] ?? 0, above[index], above[index - step] ?? 0];
      const [nearest] = [a, b, c].sort((x, y) => Math.abs(a + b - c - x) - Math.abs(a + b - c - y));
      row[index] += [0, a, b, (a + b) >> 1, nearest][filtered[at]];
    }
    for (let index = 0; index < row.length; index += size) data.push(row.readUIntBE(index, size));
    above = row;
  }
  return {
    dtype: `uint${8 * size}`,
    shape: channels === 1 ? [height, width] : [height, width, channels],
    data,
  };
}

export const riffChunk = (id, data, size = data.length) =>
  Buffer.concat([Buffer.from(id), little(4, size), Buffer.from(data), Buffer.alloc(data.length % 2)]);

/** `samples` are interleaved, as they are stored: the codec 1 has integers, and 3 has floats. */
export function wav(samples, options = {}) {
  const {
    channels = 1,
    bits = 16,
    codec = 1,
    isExtensible,
    before = [],
    after = [],
    dataSize,
    riffSize,
  } = options;
  const method =
    codec === 3
      ? { 32: 'writeFloatLE', 64: 'writeDoubleLE' }[bits]
      : bits === 8
        ? 'writeUIntLE'
        : 'writeIntLE';
  const frame = (channels * bits) / 8;
  const guid = Buffer.from('000000001000800000aa00389b71', 'hex');
  const format = Buffer.concat([
    little(2, isExtensible ? 0xfffe : codec, channels),
    little(4, 8000, 8000 * frame),
    little(2, frame, bits),
    ...(isExtensible ? [little(2, 22, bits, 0, 0, codec), guid] : []),
  ]);
  const data = riffChunk('data', words(method, bits / 8, samples), dataSize);
  return riffChunk(
    'RIFF',
    Buffer.concat([Buffer.from('WAVE'), riffChunk('fmt ', format), ...before, data, ...after]),
    riffSize,
  );
}
