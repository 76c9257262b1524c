export { cholesky } from './cholesky.js';
export { eigh } from './eigen/eigh.js';
export { inverse, solve } from './lu/solve.js';
export { leastSquares } from './qr/least-squares.js';
