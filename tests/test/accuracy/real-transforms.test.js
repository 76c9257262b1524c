import { irfft, rfft } from '@warpdock/kernels-signal';
import { testBesideScipy } from './scipy.js';

testBesideScipy({ irfft, rfft });
