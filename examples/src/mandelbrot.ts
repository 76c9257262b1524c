// node examples/dist/mandelbrot.js [FILE.ppm] [WIDTH]: draws the Mandelbrot set.
import { writeFile } from 'node:fs/promises';
import { createContext } from '@warpdock/core';
import { grid } from '@warpdock/jit';

const [file = 'mandelbrot.ppm', given = '1800'] = process.argv.slice(2);
const width = Number(given);
const height = Math.round((width * 2) / 3);
const MAX_STEPS = 500;

/** How soon each point escapes, with a fraction that smooths the bands. It is 0 inside the set. */
const escapeTime = grid(
  ([row, column], pixel) => {
    const [re, im] = [(column + 0.5) * pixel - 2.4, (row + 0.5) * pixel - 1.2];
    let [x, y] = [0, 0];
    for (let step = 1; step <= MAX_STEPS; step++) {
      [x, y] = [x * x - y * y + re, 2 * x * y + im];
      if (x * x + y * y > 256) return step + 3 - Math.log2(Math.log2(x * x + y * y));
    }
    return 0;
  },
  { uses: { MAX_STEPS }, to: 'float32' },
);

const colour = grid(
  ([row, column, channel], times) => {
    const time = times[row][column];
    return time === 0 ? 0 : 128 + 127 * Math.cos(3 + 0.15 * time + 0.5 * channel);
  },
  { to: 'uint8' },
);

const context = createContext();
const times = escapeTime(3.6 / width, { shape: [height, width], context });
const pixels = await colour(times, { shape: [height, width, 3] }).read();
await writeFile(file, [`P6 ${width} ${height} 255\n`, pixels]);
console.log(`Drew ${width} × ${height} pixels on ${context.device.name}, in ${file}`);
