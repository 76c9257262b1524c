#include <kernels/argsort.hpp>
#include <kernels/sort.hpp>

#if WD_CUDA
#include "cuda/sort.cuh"
#else
#include "cpu/sort.hpp"
#endif

template void sortRows(wd::Workspace&, const Rows<uint8_t>&, const Ranking<uint8_t>&);
template void sortRows(wd::Workspace&, const Rows<uint16_t>&, const Ranking<uint16_t>&);
template void sortRows(wd::Workspace&, const Rows<uint32_t>&, const Ranking<uint32_t>&);
template void sortRows(wd::Workspace&, const Rows<uint64_t>&, const Ranking<uint64_t>&);

WD_DEFINE_WORK(Sort, sortRows(work, rowsOf(x, descending),
                              {out.template as<wd::BitsOf<T>>().data, nullptr, x.extent(-1)}))
WD_DEFINE_WORK(Argsort, sortRows(work, rowsOf(x, descending), {nullptr, out.data, x.extent(-1)}))
