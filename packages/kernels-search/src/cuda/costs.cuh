// From a tile's sums to the costs of a lane's rows for one query.
#pragma once

#include "pass.cuh"

// It is out of line, so that it costs the tiles no registers.
template <typename T>
__device__ __noinline__ float exactCostsApart(const Search<T>& search, bool asks, int64_t query,
                                              uint32_t row) {
  return exactCosts<true>(search, asks, query, row);
}

template <typename T>
struct LaneCosts {
  __device__ LaneCosts(const Pass<T>& pass, const Sum<T> (&sums)[kLaneRows],
                       const Terms<T> (&rows)[kLaneRows], Terms<T> query) {
    const Metric metric = pass.search.metric;
    if (metric == Metric::dot) {
      fill([&](int i) { return static_cast<float>(-sums[i]); });
    } else if (std::is_same_v<T, uint8_t> || pass.subtracts) {
      fill([&](int i) { return static_cast<float>(sums[i]); });
    } else if (metric == Metric::cosine) {
      fill([&](int i) {
        const float sum = sums[i];
        return fmaf(sum, rows[i].scale.x, sum * rows[i].scale.y) * -query.scale.x;
      });
    } else {
      fill([&](int i) { return static_cast<float>(rows[i].squares - 2 * sums[i] + query.squares); });
    }
  }

  // A bit for each cost that float32 may have spoilt on the way.
  __device__ unsigned extremes(const Pass<T>& pass) const {
    if (!kHasExtremes<T> || pass.subtracts) return 0;
    // One addition a pair is the cheapest way to notice a cost that isn't finite.
    float total = 0;
#pragma unroll
    for (const float cost : values) total += cost;
    return isfinite(total) ? 0 : where([&](int i) { return !isfinite(values[i]); });
  }

  // A bit for each cost that rounding may have put on the wrong side of the threshold.
  __device__ unsigned nearThreshold(const Pass<T>& pass, const Terms<T> (&rows)[kLaneRows],
                                    Terms<T> query) const {
    const Metric metric = pass.search.metric;
    if (kIsInteger<T> && metric != Metric::cosine) return 0;
    const float share = 2 * roundingShare(kIsInteger<T> ? 0 : pass.search.dimension);
    const auto beyond = [&](auto errorOf) {
      return where([&](int i) { return !(fabsf(values[i] - pass.mostCost) > errorOf(i)); });
    };
    if (metric == Metric::cosine) return beyond([&](int) { return share; });
    if (pass.subtracts) return beyond([&](int i) { return share * values[i] + 0x1p-120f; });
    // The constant stands for the squares that may have vanished.
    const float own = query.squares + 0x1p-100f;
    if (metric == Metric::l2) return beyond([&](int i) { return share * (rows[i].squares + own); });
    const float scale = share * roughRoot(own);
    return beyond([&](int i) { return scale * roughRoot(rows[i].squares + 0x1p-100f); });
  }

  // For a whole warp. Replaces the costs that the bits name by exact ones.
  __device__ void scoreAgain(const Search<T>& search, unsigned bits, int64_t query, uint32_t firstRow) {
    while (__any_sync(~0u, bits)) {
      const int next = __ffs(bits) - 1;
      const float cost = exactCostsApart(search, bits != 0, query, firstRow + next);
      fill([&](int i) { return i == next ? cost : values[i]; });
      bits &= bits - 1;
    }
  }

  // The least of those that the bits name. fminf passes over NaN, so that is the result only if all are NaN.
  __device__ float least(unsigned bits) const {
    float least = NAN;
    if (bits == 0xff) {
#pragma unroll
      for (const float cost : values) least = fminf(least, cost);
      return least;
    }
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) least = fminf(least, bits >> i & 1 ? values[i] : NAN);
    return least;
  }

  template <typename Test>
  static __device__ unsigned where(Test test) {
    unsigned bits = 0;
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) bits |= test(i) ? 1u << i : 0;
    return bits;
  }

  float values[kLaneRows];

 private:
  static __device__ float roughRoot(float value) { return value * rsqrtf(value); }

  template <typename CostOf>
  __device__ void fill(CostOf costOf) {
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) values[i] = costOf(i);
  }
};
