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
  // Not inlined, to keep builds short.
  __attribute__((noinline)) Runs(const Source<T>& source, int64_t count)
      : data_(source.data), size_(source.size) {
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
__attribute__((noinline)) void mapVectorised(const Functor& functor, Out* out, int64_t count,
                                             const In*... in) {
  vectorised([&] { mapRun(functor, out, count, in...); });
}

template <typename Functor, typename Out, typename... In>
void mapRange(const Functor& functor, Out* out, int64_t begin, int64_t end, const Runs<In>&... inputs) {
  for (int64_t index = begin, count; index < end; index += count) {
    count = std::min({end - index, inputs.lengthAt(index)...});
    mapVectorised(functor, out + index, count, inputs.at(index)...);
  }
}

template <typename Functor, typename Out, typename... Sources>
void map(const Call& call, Functor functor, Out* out, int64_t size, Sources... sources) {
  [&](const auto&... inputs) {
    call.parallelFor(size, kMapGrain,
                     [&](int64_t begin, int64_t end) { mapRange(functor, out, begin, end, inputs...); });
  }(Runs<decltype(sources.value)>(sources, size)...);
}

// A tile of an input's elements: where they lie if they are consecutive, and otherwise a copy.
template <typename T>
class Tile {
 public:
  Tile(const Constant<T>& constant, int64_t, int64_t count) { std::fill_n(copy_, count, constant.value); }

  Tile(const Source<T>& source, int64_t first, int64_t count) {
    if (source.data && first + count <= source.size) {
      elements = source.data + first;
      return;
    }
    for (int64_t i = 0; i < count; ++i)
      copy_[i] = source.data ? source.data[(first + i) % source.size] : source.value;
  }

  __attribute__((noinline)) Tile(const Strided<T>& source, int64_t first, int64_t count) {
    if (!source.data) {
      std::fill_n(copy_, count, source.value);
      return;
    }
    const auto& [width, step] = source.strides.axes[0];
    int64_t column = width.divide(first).remainder;
    for (int64_t done = 0, run; done < count; done += run, column = 0) {
      const T* const from = source.data + source.first + source.strides.offsetOf(first + done);
      run = std::min(count - done, width.value - column);
      if (step == 1 && run == count) {
        elements = from;
      } else if (step == 0) {
        std::fill_n(copy_ + done, run, *from);
      } else {
        for (int64_t i = 0; i < run; ++i) copy_[done + i] = from[i * step];
      }
    }
  }

  const T* elements = copy_;

 private:
  T copy_[kTile];
};

template <typename Functor, typename Out, typename... Sources>
void mapStrided(const Call& call, Functor functor, Out* out, int64_t size, const Sources&... sources) {
  call.parallelFor(size, kMapGrain, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin; first < end; first += kTile) {
      const int64_t count = std::min(kTile, end - first);
      mapVectorised(functor, out + first, count,
                    Tile<decltype(sources.value)>(sources, first, count).elements...);
    }
  });
}

}  // namespace wd::detail
