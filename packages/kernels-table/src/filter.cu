#include <kernels/filter.hpp>
#include <kernels/nonzero.hpp>

#if WD_CUDA
#include "cuda/filter.cuh"
#else
#include "cpu/filter.hpp"
#endif

WD_DEFINE_WORK(Filter, filterRows(work, mask, count.data, values.data, x.data,
                                  mask.size ? x.size / mask.size * sizeof(T) : 0))
WD_DEFINE_WORK(Nonzero, listRows(work, mask, count.data, indices.data))
