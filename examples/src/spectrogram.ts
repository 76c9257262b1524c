// node examples/dist/spectrogram.js [PICTURE.png] [SOUND.wav]: draws how a sound's frequencies change with time.
// Without a recording, it draws a rising sweep over a fading chord. Writing a PNG needs the package sharp.
import { createContext } from '@warpdock/core';
import { describeFile, readArray, writeArray } from '@warpdock/io';
import { grid } from '@warpdock/jit';
import { spectrogram } from '@warpdock/kernels-signal';
import { max, mean } from '@warpdock/kernels-stats';

const [picture = 'spectrogram.png', recording] = process.argv.slice(2);
const SIZE = 1024;
const MAX_WIDTH = 2000;
/** Whatever is this many decibels below the loudest point is black. */
const RANGE = 80;

// The phases reach tens of thousands of radians, where float32's rounding would show as noise.
const synthesise = grid(
  ([sample], rate: number) => {
    const time = sample / rate;
    const turn = 2 * Math.PI * time;
    const chord = Math.sin(440 * turn) + Math.sin(550 * turn) + Math.sin(660 * turn);
    return Math.sin(120 * time * turn) + chord * Math.exp(-time / 2);
  },
  { precision: 'float64', to: 'float32' },
);

/** Time goes to the right and frequency goes up. The colours go from black through red and yellow to white. */
const draw = grid(
  ([row, column, channel], power, loudest) => {
    const decibels = 10 * Math.log10(power[column][SIZE / 2 - row] / loudest);
    const level = decibels > -RANGE ? 1 + decibels / RANGE : 0;
    return Math.round(255 * Math.min(Math.max(3 * level - channel, 0), 1));
  },
  { uses: { SIZE, RANGE }, to: 'uint8' },
);

const context = createContext();
const rate = recording ? (await describeFile(recording)).sampleRate : 8000;
if (!rate) throw new Error(`${recording} is not a WAV file.`);
const sound = recording
  ? await readArray(context, recording, { dtype: 'float32', cast: true })
  : synthesise(rate, { shape: 16 * rate, context });
const samples = sound.shape.at(-1) ?? 0;
if (samples < SIZE) throw new Error(`${recording} has fewer than ${SIZE} samples.`);

// The channels' powers are averaged, because their samples could cancel.
const hop = Math.max(SIZE / 8, Math.ceil(samples / MAX_WIDTH));
const power = mean(spectrogram(sound.reshape([-1, samples]), { size: SIZE, hop }), { axis: 0 });
const [frames = 0, frequencies = 0] = power.shape;
await writeArray(picture, draw(power, await max(power).item(), { shape: [frequencies, frames, 3] }));
console.log(`Drew ${(samples / rate).toFixed(1)} seconds, from 0 to ${rate / 2} Hz, in ${picture}`);
