// Two ways for a warp to sum the products of its rows with kWidth queries. `add` takes a slab of each, and
// `visit` calls use(row, query, sum) for the sums that this thread holds.
#pragma once

#include "tile.cuh"

// In float32 arithmetic. With kSubtracts, sums squared differences instead.
template <typename T, int kWidth, bool kSubtracts>
class ScalarProducts {
 public:
  __device__ void add(const uint4* rows, const uint4* queries) {
#pragma unroll 2
    for (int unit = 0; unit < kUnits; ++unit) {
      Widened<T> vectors[kRows];
#pragma unroll
      for (int i = 0; i < kRows; ++i)
        vectors[i] = Widened<T>(rows[placeOf(firstRow_, unit) + 8 * i * kUnits]);
#pragma unroll
      for (int j = 0; j < kQueries; ++j) {
        const Widened<T> query(queries[placeOf(firstQuery_ + j % 2 * 4, unit) + j / 2 * 8 * kUnits]);
#pragma unroll
        for (int e = 0; e < Widened<T>::kCount; ++e) {
#pragma unroll
          for (int i = 0; i < kRows; ++i) {
            const float a = vectors[i].values[e], b = query.values[e];
            sums_[i][j] = kSubtracts ? fmaf(a - b, a - b, sums_[i][j]) : fmaf(a, b, sums_[i][j]);
          }
        }
      }
    }
  }

  template <typename Use>
  __device__ void visit(Use use) const {
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
#pragma unroll
      for (int j = 0; j < kQueries; ++j) use(firstRow_ + 8 * i, firstQuery_ + 4 * j, sums_[i][j]);
    }
  }

 private:
  static constexpr int kRows = kWarpRows / 8, kQueries = kWidth / 4;

  // Shared memory serves 16 bytes to half a warp at once only if lanes 1 or 2 apart read the same.
  const int firstRow_ = (threadIdx.x & 1) | (threadIdx.x >> 1 & 6);
  const int firstQuery_ = (threadIdx.x >> 1 & 1) | (threadIdx.x >> 3 & 2);
  float sums_[kRows][kQueries] = {};
};

// On the tensor cores, which multiply 16-bit floats exactly and accumulate in float32.
template <typename T, int kWidth>
class TensorProducts {
 public:
  __device__ void add(const uint4* rows, const uint4* queries) {
#pragma unroll
    for (int unit = 0; unit < kUnits; unit += 4) {
      uint4 b[kQueryTiles];
#pragma unroll
      for (int j = 0; j < kQueryTiles; ++j)
        b[j] = loadMatrices(queries + placeOf(lane_ % 8, unit + lane_ / 8) + 8 * j * kUnits);
#pragma unroll
      for (int i = 0; i < kRowTiles; ++i) {
        const uint4 low = loadMatrices(rows + placeOf(lane_ % 16, unit + lane_ / 16) + 16 * i * kUnits);
        const uint4 high = loadMatrices(rows + placeOf(lane_ % 16, unit + 2 + lane_ / 16) + 16 * i * kUnits);
#pragma unroll
        for (int j = 0; j < kQueryTiles; ++j) multiply(sums_[i][j], low, b[j].x, b[j].y);
#pragma unroll
        for (int j = 0; j < kQueryTiles; ++j) multiply(sums_[i][j], high, b[j].z, b[j].w);
      }
    }
  }

  template <typename Use>
  __device__ void visit(Use use) const {
#pragma unroll
    for (int i = 0; i < kRowTiles; ++i) {
#pragma unroll
      for (int j = 0; j < kQueryTiles; ++j) {
#pragma unroll
        for (int c = 0; c < 4; ++c)
          use(16 * i + c / 2 * 8 + lane_ / 4, 8 * j + lane_ % 4 * 2 + c % 2, sums_[i][j][c]);
      }
    }
  }

 private:
  static constexpr int kRowTiles = kWarpRows / 16, kQueryTiles = kWidth / 8;

  // Four matrices of 8 × 8. Each lane names one of their rows.
  static __device__ uint4 loadMatrices(const uint4* row) {
    uint4 m;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m.x), "=r"(m.y), "=r"(m.z), "=r"(m.w)
                 : "r"(sharedAddress(row))
                 : "memory");
    return m;
  }

  static __device__ void multiply(float (&c)[4], uint4 a, uint32_t b0, uint32_t b1) {
#define MULTIPLY(types)                                                      \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." types                         \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                       \
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1))
    if constexpr (std::is_same_v<T, wd::float16>) {
      MULTIPLY("f16.f16");
    } else {
      MULTIPLY("bf16.bf16");
    }
#undef MULTIPLY
  }

  const int lane_ = threadIdx.x % wd::kWarp;
  float sums_[kRowTiles][kQueryTiles][4] = {};
};
