// The inner part of a matrix product: one tile of the sums of a[row, k] × b[column, k], in float32, or in
// float64 for float64. What becomes of the sums is up to the kernel. Inputs are never rounded, and the order
// of the additions depends only on the shapes.
#pragma once

#include <warpdock/factor.hpp>

#if WD_CUDA
#include <warpdock/cuda/tile_product.cuh>
#else
#include <warpdock/cpu/tile_product.hpp>
#endif
