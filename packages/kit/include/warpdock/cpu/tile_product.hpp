// One core multiplies a tile. Slabs of both factors are widened into panels that stay in its caches, and the
// innermost loop keeps a small block of sums in vector registers.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include <algorithm>
#include <warpdock/call.hpp>
#include <warpdock/cpu/vectorised.hpp>
#include <warpdock/factor.hpp>

namespace wd {

// It is too large for a stack, and needs no initialising, so take it from scratch.
template <typename T>
class TileProduct {
  using Sum = Wide<T>;
  // Twelve registers of AVX2 or twenty-four of NEON, which leaves a quarter of them for the factors.
  static constexpr int kLanes = 32 / sizeof(Sum), kBlockRows = 6, kBlockColumns = 2 * kLanes, kDepth = 256;

 public:
  static constexpr int64_t kRows = 48 * kBlockRows, kColumns = 24 * kBlockColumns;

  // The tile begins where the factors do.
  void multiply(const Factor<T>& a, const Factor<T>& b) {
    const int64_t rows = std::min(a.side, kRows), columns = std::min(b.side, kColumns);
#ifdef __x86_64__
    const auto multiplyBlock = detail::hasAvx2() ? multiplyWithAvx2 : multiplyPlainly;
#else
    const auto multiplyBlock = multiplyWithNeon;
#endif
    vectorised([&] {
      for (int64_t first = 0; first < a.depth; first += kDepth) {
        const int depth = std::min<int64_t>(kDepth, a.depth - first);
        pack<kBlockRows>(panelsA_, a.from(0, first, depth), rows);
        pack<kBlockColumns>(panelsB_, b.from(0, first, depth), columns);
        for (int64_t column = 0; column < columns; column += kBlockColumns) {
          for (int64_t row = 0; row < rows; row += kBlockRows)
            multiplyBlock(&sums_[row][column], panelsA_ + row * depth, panelsB_ + column * depth, depth,
                          first > 0);
        }
      }
    });
  }

  const Sum* sumsOf(int64_t row) const { return sums_[row]; }

 private:
  static constexpr int64_t kPitch = kColumns + kBlockColumns;

  template <int kWidth>
  static void interleave(Sum* __restrict panel, const Sum* __restrict lines, int64_t pitch, int64_t depth) {
    for (int64_t k = 0; k < depth; ++k) {
      for (int i = 0; i < kWidth; ++i) panel[k * kWidth + i] = lines[i * pitch + k];
    }
  }

  // Each panel has kWidth positions of the side for every k in turn, with zeros past the end.
  template <int kWidth>
  static void pack(Sum* __restrict panels, const Factor<T>& factor, int64_t side) {
    const int64_t depth = factor.depth, whole = side / kWidth * kWidth;
    const T* __restrict const data = factor.data;
    if (factor.along == Along::side) {
      for (int64_t k = 0; k < depth; ++k) {
        for (int64_t first = 0; first < whole; first += kWidth) {
          for (int i = 0; i < kWidth; ++i)
            panels[first * depth + k * kWidth + i] = widen(data[k * factor.pitch + first + i]);
        }
      }
    } else {
      for (int64_t first = 0; first < whole; first += kWidth) {
        if constexpr (std::is_same_v<T, Sum>) {
          interleave<kWidth>(panels + first * depth, data + first * factor.pitch, factor.pitch, depth);
        } else {
          // Widening is vectorised only along a line.
          Sum lines[kWidth * kDepth];
          for (int i = 0; i < kWidth; ++i) {
            for (int64_t k = 0; k < depth; ++k)
              lines[i * kDepth + k] = widen(data[(first + i) * factor.pitch + k]);
          }
          interleave<kWidth>(panels + first * depth, lines, kDepth, depth);
        }
      }
    }
    if (whole == side) return;
    std::fill_n(panels + whole * depth, kWidth * depth, Sum{0});
    for (int64_t i = whole; i < side; ++i) {
      for (int64_t k = 0; k < depth; ++k)
        panels[whole * depth + k * kWidth + i - whole] =
            widen(data[i * factor.sideStride() + k * factor.depthStride()]);
    }
  }

  // The compiler can't be relied on to vectorise this loop, so it is written out for each kind of processor.
  // All the forms give the same bits.
#ifdef __x86_64__
  typedef Sum Vector __attribute__((vector_size(32)));

  __attribute__((target("avx2,fma"))) static void multiplyWithAvx2(Sum* sums, const Sum* a, const Sum* b,
                                                                   int depth, bool adds) {
    Vector block[2 * kBlockRows] = {};
#pragma GCC unroll 4
    for (int k = 0; k < depth; ++k, a += kBlockRows, b += kBlockColumns) {
#pragma GCC unroll 12
      for (int i = 0; i < 2 * kBlockRows; ++i) {
        const Vector columns = reinterpret_cast<const Vector*>(b)[i % 2];
        if constexpr (sizeof(Sum) == 4) {
          block[i] = _mm256_fmadd_ps(_mm256_set1_ps(a[i / 2]), columns, block[i]);
        } else {
          block[i] = _mm256_fmadd_pd(_mm256_set1_pd(a[i / 2]), columns, block[i]);
        }
      }
    }
#pragma GCC unroll 12
    for (int i = 0; i < 2 * kBlockRows; ++i) {
      Vector& to = reinterpret_cast<Vector*>(sums + i / 2 * kPitch)[i % 2];
      to = adds ? to + block[i] : block[i];
    }
  }

  static void multiplyPlainly(Sum* sums, const Sum* a, const Sum* b, int depth, bool adds) {
    for (int row = 0; row < kBlockRows; ++row, sums += kPitch) {
      for (int column = 0; column < kBlockColumns; ++column) {
        Sum sum = 0;
        for (int k = 0; k < depth; ++k)
          sum = std::fma(a[k * kBlockRows + row], b[k * kBlockColumns + column], sum);
        sums[column] = adds ? sums[column] + sum : sum;
      }
    }
  }
#else
  typedef Sum Vector __attribute__((vector_size(16)));

  static void multiplyWithNeon(Sum* sums, const Sum* a, const Sum* b, int depth, bool adds) {
    Vector block[4 * kBlockRows] = {};
    for (int k = 0; k < depth; ++k, a += kBlockRows, b += kBlockColumns) {
      // The rows' factors are loaded in pairs. With a register for each, some sums would go to the stack.
#pragma GCC unroll 12
      for (int i = 0; i < 2 * kBlockRows; ++i) {
        const int row = i / 4 * 2;
        const Vector columns = reinterpret_cast<const Vector*>(b)[i % 4];
        Vector &upper = block[4 * row + i % 4], &lower = block[4 * (row + 1) + i % 4];
        if constexpr (sizeof(Sum) == 4) {
          float32x2_t pair = vld1_f32(a + row);
          // This keeps GCC 12 from splitting the pair again.
          asm("" : "+w"(pair));
          upper = vfmaq_lane_f32(upper, columns, pair, 0);
          lower = vfmaq_lane_f32(lower, columns, pair, 1);
        } else {
          const float64x2_t pair = vld1q_f64(a + row);
          upper = vfmaq_laneq_f64(upper, columns, pair, 0);
          lower = vfmaq_laneq_f64(lower, columns, pair, 1);
        }
      }
    }
#pragma GCC unroll 24
    for (int i = 0; i < 4 * kBlockRows; ++i) {
      Vector& to = reinterpret_cast<Vector*>(sums + i / 4 * kPitch)[i % 4];
      to = adds ? to + block[i] : block[i];
    }
  }
#endif

  alignas(64) Sum panelsA_[kRows * kDepth];
  alignas(64) Sum panelsB_[kColumns * kDepth];
  alignas(64) Sum sums_[kRows][kPitch];
};

}  // namespace wd
