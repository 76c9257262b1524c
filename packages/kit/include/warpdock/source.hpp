// The inputs of an elementwise loop, in one form for both backends.
#pragma once

#include <warpdock/arguments.hpp>

namespace wd {

// A base for functors of some twenty instructions or more. A thread then takes more elements, so that
// their constants and addresses are set up less often.
struct Costly {};

}  // namespace wd

namespace wd::detail {

template <typename T>
struct Constant {
  T value;
};

template <typename Input>
constexpr bool kIsConstant = std::is_same_v<Input, Constant<decltype(Input::value)>>;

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
