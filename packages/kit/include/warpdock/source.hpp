// The inputs of an elementwise loop, in one form for both backends.
#pragma once

#include <warpdock/strided.hpp>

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
Source<std::remove_const_t<T>> sourceOf(const Tensor<T>& tensor) {
  return {tensor.data, tensor.size, {}};
}

template <typename T>
Source<T> sourceOf(const Broadcast<T>& input) {
  return {input.data, input.size, input.value};
}

// Whether `sourceOf` can stand for an input: it is broadcast along leading axes at most.
template <typename Input, typename Out>
bool repeatsWhole(const Input&, const Tensor<Out>&) {
  return true;
}

template <typename T, typename Out>
bool repeatsWhole(const Broadcast<T>& input, const Tensor<Out>& out) {
  int64_t trailing = 1;
  for (int back = 1; back <= input.ndim && input.extent(-back) == out.extent(-back); ++back)
    trailing *= input.extent(-back);
  return trailing == input.size;
}

// The slower form, which can stand for any input.
template <typename Input, typename Out>
auto stridedSourceOf(const Input& input, const Tensor<Out>&) {
  return sourceOf(input);
}

template <typename T, typename Out>
Strided<T> stridedSourceOf(const Broadcast<T>& input, const Tensor<Out>& out) {
  return broadcastTo(input, out);
}

template <typename T, typename Out>
const Strided<T>& stridedSourceOf(const Strided<T>& input, const Tensor<Out>&) {
  return input;
}

template <template <typename> typename Kind, typename Input>
constexpr bool kIsA = false;

template <template <typename> typename Kind, typename T>
constexpr bool kIsA<Kind, Kind<T>> = true;

// The elements in `bytes` bytes of the widest of the types.
template <typename... T>
constexpr int elementsIn(int bytes) {
  size_t widest = 1;
  ((widest = sizeof(T) > widest ? sizeof(T) : widest), ...);
  return bytes / static_cast<int>(widest);
}

}  // namespace wd::detail
