import { cholesky, inverse, solve } from '@warpdock/kernels-solve';
import { testBesideScipy } from './scipy.js';

testBesideScipy({ cholesky, inverse, solve });
