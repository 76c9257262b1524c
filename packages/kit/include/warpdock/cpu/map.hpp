// Every input is presented as a run of consecutive elements, so that one plain loop, which the compiler
// vectorises, serves numbers and repeating arrays too.
#pragma once

#include <warpdock/call.hpp>
#include <warpdock/cpu/vectorised.hpp>
#include <warpdock/source.hpp>

namespace wd::detail {

constexpr int64_t kTile = 1024;
constexpr int64_t kMapGrain = 128 * kTile;

template <typename T>
class Runs {
 public:
  Runs(const Constant<T>& constant, int64_t count) : Runs(Source<T>{nullptr, 1, constant.value}, count) {}

  // A short period is written out, so that a full tile follows each of its positions.
  Runs(const Source<T>& source, int64_t count) : data_(source.data), size_(source.size) {
    if (source.data && (size_ >= kTile || size_ >= count)) return;
    const int64_t filled = size_ + std::min(count, kTile);
    for (int64_t i = 0; i < size_; ++i) tile_[i] = source.data ? source.data[i] : source.value;
    for (int64_t i = size_; i < filled; ++i) tile_[i] = tile_[i - size_];
    data_ = nullptr;
  }

  const T* at(int64_t index) const { return (data_ ? data_ : tile_) + index % size_; }
  int64_t lengthAt(int64_t index) const { return data_ ? size_ - index % size_ : kTile; }

 private:
  const T* data_;
  int64_t size_;
  T tile_[2 * kTile];
};

template <typename Functor, typename Out, typename... In>
void mapRun(const Functor functor, Out* out, int64_t count, const In*... in) {
  // An input is either the output itself or apart from it.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (int64_t i = 0; i < count; ++i) out[i] = narrow<Out>(functor(widen(in[i])...));
}

template <typename Functor, typename Out, typename... In>
void mapRange(const Functor& functor, Out* out, int64_t begin, int64_t end, const Runs<In>&... inputs) {
  for (int64_t index = begin, count; index < end; index += count) {
    count = std::min({end - index, inputs.lengthAt(index)...});
    vectorised([&] { mapRun(functor, out + index, count, inputs.at(index)...); });
  }
}

template <typename Functor, typename Out, typename... Sources>
void map(const Call& call, Functor functor, Out* out, int64_t size, Sources... sources) {
  [&](const auto&... inputs) {
    call.parallelFor(size, kMapGrain,
                     [&](int64_t begin, int64_t end) { mapRange(functor, out, begin, end, inputs...); });
  }(Runs<decltype(sources.value)>(sources, size)...);
}

}  // namespace wd::detail
