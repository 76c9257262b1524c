// Copies a factor whose lines don't begin at multiples of 16 bytes into lines that do, padded with zeros.
#pragma once

#include <warpdock/each.hpp>
#include <warpdock/pack.hpp>

#include "../product.hpp"

template <typename Word>
struct PadLines {
  static constexpr int N = 16 / sizeof(Word);

  __device__ void operator()(int64_t unit) const {
    const auto [paddedLine, ofLine] = lineUnits.divide(unit);
    const auto [matrix, ofMatrix] = paddedLines.divide(paddedLine);
    const int64_t line = matrix * lines + std::min(ofMatrix, lines - 1);
    const int left = ofMatrix < lines ? std::min<int64_t>(width - ofLine * N, N) : 0;
    wd::Pack<Word, N> pack = wd::loadPack<N>(from, size, line * width + ofLine * N);
#pragma unroll
    for (int i = 0; i < N; ++i) pack.elements[i] = i < left ? pack.elements[i] : 0;
    pack.store(to + unit * N);
  }

  Word* to;
  const Word* from;
  int64_t size, width, lines;
  wd::Divisor lineUnits, paddedLines;
};

// Each matrix also gets `extraLines` of zeros.
template <typename T>
void align(wd::Workspace& work, Factors<T>& factors, int64_t extraLines = 0) {
  using Word = wd::BitsOf<T>;
  constexpr int N = PadLines<Word>::N;
  const int64_t width = factors.first.pitch, lines = factors.stride / width,
                lineUnits = wd::divideUp(width, N), matrixUnits = (lines + extraLines) * lineUnits;
  Word* const padded = work.take<Word>(factors.count * matrixUnits * N);
  wd::forEach(work, factors.count * matrixUnits,
              PadLines<Word>{padded, reinterpret_cast<const Word*>(factors.first.data),
                             factors.count * factors.stride, width, lines, wd::Divisor(lineUnits),
                             wd::Divisor(lines + extraLines)});
  factors.first.data = reinterpret_cast<const T*>(padded);
  factors.first.pitch = lineUnits * N;
  factors.stride = matrixUnits * N;
}
