// The inputs of an elementwise loop, in one form for both backends.
#pragma once

#include <warpdock/arguments.hpp>

namespace wd::detail {

template <typename T>
struct Constant {
  T value;
};

// Element i is data[i % size], or `value` if there is no data.
template <typename T>
struct Source {
  const T* data;
  int64_t size;
  T value;
};

template <typename T>
Constant<T> sourceOf(T value) {
  return {value};
}

template <typename T>
Source<T> sourceOf(const Operand<T>& operand) {
  return {operand.data, operand.size, operand.value};
}

template <typename T>
Source<std::remove_const_t<T>> sourceOf(const Tensor<T>& tensor) {
  return {tensor.data, tensor.size, {}};
}

// The elements in `bytes` bytes of the widest of the types.
template <typename... T>
constexpr int elementsIn(int bytes) {
  size_t widest = 1;
  ((widest = sizeof(T) > widest ? sizeof(T) : widest), ...);
  return bytes / static_cast<int>(widest);
}

}  // namespace wd::detail
