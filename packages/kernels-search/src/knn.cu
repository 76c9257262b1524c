#include "search.hpp"

#if WD_CUDA
#include "cuda/knn.cuh"
#else
#include "cpu/knn.hpp"
#endif

WD_DEFINE_WORK(Knn, findNearest(work, Search<T>(*this)))
