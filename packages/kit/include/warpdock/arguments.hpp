// The typed members of a generated kernel struct.
#pragma once

#include <warpdock/abi.h>

#include <cstring>
#include <optional>
#include <warpdock/bits.hpp>

namespace wd {

// A borrowed C-contiguous array, aligned only to its element's size. `shape` is in host memory.
template <typename T>
struct Tensor {
  explicit Tensor(const wd_argument& argument)
      : data(static_cast<T*>(argument.tensor.data)),
        shape(argument.tensor.shape),
        ndim(argument.tensor.ndim) {
    for (int axis = 0; axis < ndim; ++axis) size *= shape[axis];
  }

  Tensor(T* data, const int64_t* shape, int ndim, int64_t size)
      : data(data), shape(shape), ndim(ndim), size(size) {}

  // The same memory, as another type of the same size. An output whose dtype has `cases` is of void until
  // then.
  template <typename Other>
  Tensor<Other> as() const {
    if constexpr (!std::is_void_v<T>) static_assert(sizeof(Other) == sizeof(T));
    return {reinterpret_cast<Other*>(data), shape, ndim, size};
  }

  // A negative axis counts from the end.
  int64_t extent(int axis) const { return shape[axis < 0 ? ndim + axis : axis]; }

  T* data;
  const int64_t* shape;
  int ndim;
  int64_t size = 1;
};

template <typename T>
using Input = Tensor<const T>;

template <typename T>
using Output = Tensor<T>;

template <typename T>
T scalarOf(const wd_argument& argument) {
  T value;
  std::memcpy(&value, &argument.scalar, sizeof value);
  return value;
}

// A number, or an array that is broadcast to the output's shape. Give it to `map`, or index it through
// `broadcastTo`.
template <typename T>
struct Broadcast : Input<T> {
  explicit Broadcast(const wd_argument& argument) : Input<T>(argument), value(scalarOf<T>(argument)) {}

  Broadcast(const Input<T>& input, T value) : Input<T>(input), value(value) {}

  // The same bits, as another type of the same size.
  template <typename Other>
  Broadcast<Other> as() const {
    return {Input<T>::template as<const Other>(), bitCast<Other>(value)};
  }

  T value;  // If `data` is null.
};

namespace detail {

template <typename Member>
struct Reader {
  static Member read(const wd_argument& argument) {
    if constexpr (std::is_constructible_v<Member, const wd_argument&>) {
      return Member(argument);
    } else {
      return scalarOf<Member>(argument);
    }
  }
};

template <typename Member>
struct Reader<std::optional<Member>> {
  static std::optional<Member> read(const wd_argument& argument) {
    if (argument.kind == WD_ABSENT) return std::nullopt;
    return Reader<Member>::read(argument);
  }
};

}  // namespace detail
}  // namespace wd
