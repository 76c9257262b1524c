import { convolve, rolling } from '@warpdock/kernels-signal';
import { testBesideScipy } from './scipy.js';

testBesideScipy({ convolve, rolling });
