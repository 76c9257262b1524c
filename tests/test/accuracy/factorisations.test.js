import { eigh, leastSquares } from '@warpdock/kernels-solve';
import { testBesideScipy } from './scipy.js';

testBesideScipy({ eigh, leastSquares });
