// The reducer behind `sum`. It is `Sum`, with two additions: 16-bit floats need fewer float64 instructions,
// which are slow on most cards, and a float64 total can't overflow on the way to a finite result.
#pragma once

#include <warpdock/sum.hpp>

namespace wd {
namespace detail {

struct TotalOfHalves : Sum<float> {
#if WD_CUDA
  // A few 16-bit floats nearly always have an exact sum in float32. They do if rounding every step up gives
  // the same as rounding it down.
  template <int N>
  __device__ void addGroup(double& total, const float (&values)[N]) const {
    float above = values[0], below = values[0];
#pragma unroll
    for (int i = 1; i < N; ++i) {
      above = __fadd_ru(above, values[i]);
      below = __fadd_rd(below, values[i]);
    }
    if (above == below) {
      total += above;
    } else {
#pragma unroll
      for (const float value : values) total += value;
    }
  }
#endif
};

}  // namespace detail

template <typename T>
struct Total : std::conditional_t<std::is_same_v<T, float16> || std::is_same_v<T, bfloat16>,
                                  detail::TotalOfHalves, Sum<T>> {};

template <>
struct Total<double> {
  // There is room for this many of the greatest double.
  static constexpr double kScale = 0x1p40;

  // The sum is scaled × kScale + error. The error isn't scaled, so it also keeps what tiny values lose.
  struct State {
    double scaled;
    double error;
  };

  WD_FUNCTION State start() const { return {0, 0}; }

  WD_FUNCTION void add(State& state, double value, int64_t) const {
    const double scaled = std::fma(value, 1 / kScale, state.scaled);
    const double taken = scaled - state.scaled;
    state.error += std::fma(state.scaled - (scaled - taken), kScale, std::fma(taken, -kScale, value));
    state.scaled = scaled;
  }

  WD_FUNCTION State merge(State a, State b) const {
    const double scaled = a.scaled + b.scaled;
    const double taken = scaled - a.scaled;
    const double lost = (a.scaled - (scaled - taken)) + (b.scaled - taken);
    return {scaled, std::fma(lost, kScale, a.error + b.error)};
  }

  // After an infinity the error is NaN, and means nothing.
  WD_FUNCTION double finish(State state, int64_t) const {
    return state.error == state.error ? std::fma(state.scaled, kScale, state.error) : state.scaled * kScale;
  }
};

}  // namespace wd
