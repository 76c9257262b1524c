// Running results of a reducer (see reduce.hpp) over a flat array. The same input gives the same bits.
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
  return detail::scanBytes<typename Reducer::State>(x.size);
}

// `out` may be `x` itself.
template <typename Reducer, typename Out, typename T>
void scan(const Call& call, Reducer reducer, const Output<Out>& out, const Input<T>& x) {
  if (x.size > 0) detail::scan(call, reducer, out.data, x.data, x.size);
}

}  // namespace wd
