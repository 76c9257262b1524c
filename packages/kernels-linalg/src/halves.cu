#include "product.hpp"

#if WD_CUDA
#include "cuda/multiply.cuh"
#else
#include "cpu/multiply.hpp"
#endif

template void multiplyOurselves(wd::Workspace&, Product<wd::float16>&);
template void multiplyOurselves(wd::Workspace&, Product<wd::bfloat16>&);
