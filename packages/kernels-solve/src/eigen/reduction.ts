// What making a matrix tridiagonal has in common with bringing its vectors back.
import type { Context } from '@warpdock/core';

/** The rows of a table. A reflection with the vector v takes v wᵀ + w vᵀ from the matrix, and w follows from the product with v. */
export const [DIAGONAL, BESIDE, WEIGHT, PRODUCT, W] = [0, 1, 2, 3, 4];

/**
 * The rows that share each read of a reflection. A read costs the CPU's interpreter as much as several operations, but a card
 * would rather have the threads.
 */
export const rowsTogetherOn = ({ device }: Context): number => (device.kind === 'cpu' ? 4 : 1);
