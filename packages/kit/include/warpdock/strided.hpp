// Reading an array in another order than it is stored in: broadcast, sliced or transposed.
#pragma once

#include <warpdock/arguments.hpp>
#include <warpdock/divisor.hpp>

namespace wd {

// Maps the index of an element of a result to an offset in an array.
struct Strides {
  static constexpr int kMostAxes = 32;

  struct Axis {
    Divisor length;
    int64_t stride = 0;
  };

  // For the `ndim` axes of `shape`, when they are broadcast to the `resultNdim` of `resultShape`.
  static Strides broadcast(const int64_t* shape, int ndim, const int64_t* resultShape, int resultNdim) {
    Strides strides;
    int64_t stride = 1;
    for (int back = 1; back <= resultNdim; ++back) {
      const int64_t length = back <= ndim ? shape[ndim - back] : 1;
      strides.addOuterAxis(resultShape[resultNdim - back], length == 1 ? 0 : stride);
      stride *= length;
    }
    return strides;
  }

  // Add the result's axes from the last to the first. Neighbours that can be walked as one are joined.
  void addOuterAxis(int64_t length, int64_t stride) {
    if (length <= 1) return;
    Axis& last = axes[rank - 1];
    if (last.length.value == 1) {
      last = {Divisor(length), stride};
    } else if (stride == last.stride * last.length.value) {
      last.length = Divisor(length * last.length.value);
    } else {
      axes[rank++] = {Divisor(length), stride};
    }
  }

  WD_FUNCTION int64_t offsetOf(int64_t index) const {
    int64_t offset = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int axis = 0; axis < rank - 1; ++axis) {
      const auto [outer, position] = axes[axis].length.divide(index);
      offset += position * axes[axis].stride;
      index = outer;
    }
    return offset + index * axes[rank - 1].stride;
  }

  int rank = 1;
  Axis axes[kMostAxes];  // The innermost first.
};

// An array that is read through strides, or a number if there is no data. It is an input of `map`, and a raw
// kernel can take it by value and index it.
template <typename T>
struct Strided {
  WD_FUNCTION T operator[](int64_t index) const {
    return data ? data[first + strides.offsetOf(index)] : value;
  }

  const T* data;
  int64_t size;  // Of the array, outside which nothing is read.
  int64_t first;
  Strides strides;
  T value = {};
};

// The input with the shape of `whole`, so that one flat index serves both. Not inlined, because a copy for
// each functor and dtype would take long to compile.
template <typename T, typename Whole>
__attribute__((noinline)) Strided<T> broadcastTo(const Broadcast<T>& input, const Tensor<Whole>& whole) {
  return {input.data, input.size, 0, Strides::broadcast(input.shape, input.ndim, whole.shape, whole.ndim),
          input.value};
}

}  // namespace wd
