import { fft, ifft, spectrogram } from '@warpdock/kernels-signal';
import { testBesideScipy } from './scipy.js';

testBesideScipy({ fft, ifft, spectrogram });
