// Running results of a reducer (see reduce.hpp) over a flat array. Segments are reduced first and then
// scanned: a single pass with look-back would be quicker, but its rounding varies from run to run.
#pragma once

#include <warpdock/reduce.hpp>

#if WD_CUDA
#include <warpdock/cuda/scan.cuh>
#else
#include <warpdock/cpu/scan.hpp>
#endif

namespace wd {

template <typename Reducer, typename T>
size_t scanScratch(const Reducer&, const Input<T>& x) {
  const int64_t segments = divideUp(x.size, detail::scanSegment(x.size));
  return segments > 1 ? segments * sizeof(typename Reducer::State) : 0;
}

// `out` may be `x` itself.
template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, const Output<Out>& out, const Input<T>& x) {
  if (x.size > 0) detail::scan(call, reducer, out.data, x.data, x.size);
}

}  // namespace wd
