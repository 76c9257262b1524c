// Reorders the axes of an array.
#pragma once

#include <vector>
#include <warpdock/axes.hpp>
#include <warpdock/bits.hpp>
#include <warpdock/map.hpp>

#if WD_CUDA
#include <warpdock/cuda/transpose.cuh>
#else
#include <warpdock/cpu/transpose.hpp>
#endif

namespace wd {
namespace detail {

// `from` gives the offset in `x` of each element of `out`.
template <typename Word>
void transposeWords(const Call& call, Word* out, const Word* x, int64_t size, const Strides& from) {
  // With fewer elements in a plane, most of a tile would be empty, and the caches do as well.
  constexpr int64_t kLeastPlane = 512;
  if (from.axes[0].stride != 1) {
    const Planes planes(from);
    if (planes.rows * planes.columns >= kLeastPlane && suitsTiles<Word>(planes))
      return transposePlanes(call, out, x, planes);
  } else if constexpr (sizeof(Word) < 8) {
    // Short runs that stay together are moved as wider words, which then can take the tiles.
    using Wider = std::conditional_t<sizeof(Word) == 1, uint16_t,
                                     std::conditional_t<sizeof(Word) == 2, uint32_t, uint64_t>>;
    const int64_t run = from.axes[0].length.value;
    const uintptr_t addresses = reinterpret_cast<uintptr_t>(out) | reinterpret_cast<uintptr_t>(x);
    if (run % 2 == 0 && run * sizeof(Word) <= 8 && addresses % sizeof(Wider) == 0) {
      Strides wider;
      wider.addOuterAxis(run / 2, 1);
      for (int axis = 1; axis < from.rank; ++axis)
        wider.addOuterAxis(from.axes[axis].length.value, from.axes[axis].stride / 2);
      return transposeWords(call, reinterpret_cast<Wider*>(out), reinterpret_cast<const Wider*>(x), size / 2,
                            wider);
    }
  }
  wd::map(call, Identity{}, Output<Word>(out, &size, 1, size), Strided<Word>{x, size, 0, from});
}

}  // namespace detail

// Axis i of `out` is axis order[i] of `x`. The two must not overlap.
template <typename T>
void transpose(const Call& call, T* out, const Input<T>& x, const std::vector<int64_t>& order) {
  if (x.size == 0) return;
  Strides from;
  for (int axis = x.ndim - 1; axis >= 0; --axis) {
    const Axes around(x, order[axis]);
    from.addOuterAxis(around.length, around.inner);
  }
  using Word = BitsOf<T>;
  detail::transposeWords(call, reinterpret_cast<Word*>(out), reinterpret_cast<const Word*>(x.data), x.size,
                         from);
}

}  // namespace wd
