#include <kernels/matmul.hpp>
#include <warpdock/map.hpp>

#include "product.hpp"

#if WD_CUDA
#include "cuda/cublas.cuh"
#include "cuda/padded.cuh"
#include "cuda/pipeline.hpp"

const char* wd::libraryNote() { return Cublas::describe(); }
#endif

template <typename T>
void multiply(wd::Workspace& work, const MatmulKernel<T>& kernel) {
  const auto& [a, b, transposeA, transposeB, out] = kernel;
  if (out.size == 0) return;
  if (a.size == 0) {
    if (!work.isPlanning()) wd::map(work.call(), wd::Identity{}, out, T{});
    return;
  }
  Product<T> product(a, b, transposeA, transposeB, out);
#if WD_CUDA
  if (Cublas* const cublas = Cublas::find(); cublas && Cublas::suits(product)) {
    const auto multiply = [&](const Product<T>& given) { cublas->multiply(work, given); };
    if constexpr (sizeof(T) == 2) {
      return multiplyPadded(work, product, multiply);
    } else {
      return multiply(product);
    }
  }
  if constexpr (sizeof(T) == 2) {
    if (suitsPipeline(work.call().device(), product)) return multiplyInPipeline(work, product);
  }
#endif
  product.makeTall();
  multiplyOurselves(work, product);
}

WD_DEFINE_WORK(Matmul, multiply(work, *this))
