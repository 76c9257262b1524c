#include <kernels/knn.hpp>

#if WD_CUDA
#include "cuda/knn.cuh"
#else
#include "cpu/knn.hpp"
#endif

template <typename T>
void runKnn(wd::Workspace& work, const KnnKernel<T>& kernel) {
  const auto search = Search<T>::of(kernel, kernel.queries);
  if (search.queryCount == 0) return;
  findNearest(work, search,
              {kernel.indices.data, kernel.scores.data, static_cast<int>(kernel.k), search.metric});
}

WD_DEFINE_WORK(Knn, runKnn(work, *this))
