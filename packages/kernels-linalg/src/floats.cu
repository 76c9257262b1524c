#include "product.hpp"

#if WD_CUDA
#include "cuda/multiply.cuh"
#else
#include "cpu/multiply.hpp"
#endif

template void multiplyOurselves(wd::Workspace&, Product<float>&);
template void multiplyOurselves(wd::Workspace&, Product<double>&);
