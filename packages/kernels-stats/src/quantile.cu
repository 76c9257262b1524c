#include <kernels/quantile.hpp>
#include <warpdock/transpose.hpp>

#if WD_CUDA
#include "quantile/card.cuh"
#else
#include "quantile/cpu.hpp"
#endif

template <typename T, typename Out>
void quantiles(wd::Workspace& work, const wd::Output<Out>& out, const wd::Input<T>& x, const wd::Axes& axes,
               const std::vector<double>& q, bool skipsNaN) {
  if (out.size == 0) return;
  const T* rows = x.data;
  // The search reads each lane several times, so it pays to make the lanes consecutive first.
  if (axes.inner > 1) {
    T* const transposed = work.take<T>(x.size);
    const int64_t shape[] = {axes.outer, axes.length, axes.inner};
    if (!work.isPlanning()) wd::transpose(work.call(), transposed, {x.data, shape, 3, x.size}, {0, 2, 1});
    rows = transposed;
  }
  findQuantiles(work, Lanes<T, Out>{rows, out.data, axes.outer * axes.inner, axes.length, skipsNaN}, q);
}

WD_DEFINE_WORK(Quantile, quantiles(work, out, x, wd::Axes(x, axis), q, skipNaN))
