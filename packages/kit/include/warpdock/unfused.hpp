#pragma once

#include <warpdock/types.hpp>

namespace wd {

// nvcc fuses a plain product with the addition that follows it. This one is rounded by itself, as on the CPU
// and in NumPy.
WD_FUNCTION double unfusedProduct(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

}  // namespace wd
