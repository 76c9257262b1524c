// Copies a factor whose lines don't begin at multiples of 16 bytes into lines that do, padded with zeros.
#pragma once

#include <warpdock/each.hpp>
#include <warpdock/pack.hpp>

#include "../product.hpp"

template <typename Word>
struct PadLines {
  static constexpr int N = 16 / sizeof(Word);

  __device__ void operator()(int64_t unit) const {
    const auto [line, ofLine] = lineUnits.divide(unit);
    const int left = std::min<int64_t>(width - ofLine * N, N);
    wd::Pack<Word, N> pack = wd::loadPack<N>(from, size, line * width + ofLine * N);
#pragma unroll
    for (int i = 1; i < N; ++i) pack.elements[i] = i < left ? pack.elements[i] : 0;
    pack.store(to + unit * N);
  }

  Word* to;
  const Word* from;
  int64_t size, width;
  wd::Divisor lineUnits;
};

template <typename T>
void align(wd::Workspace& work, Factors<T>& factors) {
  using Word = wd::BitsOf<T>;
  constexpr int N = PadLines<Word>::N;
  const int64_t width = factors.first.pitch, size = factors.count * factors.stride,
                units = wd::divideUp(width, N);
  Word* const padded = work.take<Word>(size / width * units * N);
  wd::forEach(work, size / width * units,
              PadLines<Word>{padded, reinterpret_cast<const Word*>(factors.first.data), size, width,
                             wd::Divisor(units)});
  factors.first.data = reinterpret_cast<const T*>(padded);
  factors.first.pitch = units * N;
  factors.stride = factors.stride / width * units * N;
}
