#include <kernels/topk.hpp>

#if WD_CUDA
#include "cuda/topk.cuh"
#else
#include "cpu/topk.hpp"
#endif

WD_DEFINE_WORK(Topk, selectRows(work, rowsOf(x, largest),
                                {values.template as<wd::BitsOf<T>>().data, indices.data, k}))
