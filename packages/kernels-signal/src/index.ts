export { convolve } from './convolve/convolve.js';
export { fft, ifft, irfft, rfft } from './fft/fft.js';
export { rolling } from './rolling/rolling.js';
export { spectrogram } from './spectrogram.js';
