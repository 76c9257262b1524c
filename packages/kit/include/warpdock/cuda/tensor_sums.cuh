// A warp's part of a tile, on the tensor cores. They multiply 16-bit floats exactly and add in float32.
#pragma once

#include <warpdock/cuda/mma.cuh>
#include <warpdock/cuda/slab.cuh>

namespace wd::detail {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
template <typename T>
constexpr bool kHasTensorCores = sizeof(T) == 1 || std::is_same_v<T, float16>;
#else
template <typename T>
constexpr bool kHasTensorCores = sizeof(T) <= 2;
#endif

// From sm_100 on the compiler imitates them, with some 150 instructions for each.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1000
constexpr bool kHasOneBitProducts = false;
#else
constexpr bool kHasOneBitProducts = true;
#endif

template <typename SlabA, typename SlabB, int kRows, int kColumns>
class TensorSums {
  using T = typename SlabA::Element;
  static constexpr bool kComparesSigns = std::is_same_v<T, uint8_t> && !kHasOneBitProducts;

 public:
  static constexpr int kSteps = SlabA::kDepthElements * sizeof(T) / 32;

  // The registers of one step of 32 bytes along the depth.
  struct Fragments {
    uint4 a[kRows / 16], b[kColumns / 16];
  };

  __device__ TensorSums(int firstRow, int firstColumn) : firstRow_(firstRow), firstColumn_(firstColumn) {}

  __device__ void load(Fragments& to, const uint4* a, const uint4* b, int step) const {
    // The instruction wants the quarters of its two factors in different orders.
    const int low = threadIdx.x / 8 % 2, high = threadIdx.x / 16 % 2;
#pragma unroll
    for (int i = 0; i < kRows / 16; ++i)
      to.a[i] = loadQuarters<SlabA>(a, firstRow_ / 8 + 2 * i + low, 2 * step + high);
#pragma unroll
    for (int j = 0; j < kColumns / 16; ++j)
      to.b[j] = loadQuarters<SlabB>(b, firstColumn_ / 8 + 2 * j + high, 2 * step + low);
  }

  __device__ void add(const Fragments& from) {
    if constexpr (sizeof(T) == 4) {
      addSplit(from);
    } else if constexpr (kComparesSigns) {
      addSigns(from);
    } else {
      addWhole(from);
    }
  }

  template <typename Use>
  __device__ void visit(Use use) const {
    const int row = firstRow_ + threadIdx.x % kWarp / 4, column = firstColumn_ + threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < kRows / 16; ++i) {
#pragma unroll
      for (int j = 0; j < kColumns / 8; ++j) {
#pragma unroll
        for (int c = 0; c < 4; ++c)
          use(row + 16 * i + c / 2 * 8, column + 8 * j + c % 2, resultOf(sums_[i][j][c]));
      }
    }
  }

 private:
  // Four matrices of 8 × 8. Each eight lanes name the lines of one, by its position along the side and the
  // depth.
  template <typename Slab>
  static __device__ uint4 loadQuarters(const uint4* slab, uint32_t side, uint32_t depth) {
    uint4 m;
#define WD_DETAIL_LOAD(form, line, unit)                                                                     \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];"                    \
               : "=r"(m.x), "=r"(m.y), "=r"(m.z), "=r"(m.w)                                                  \
               : "r"(sharedAddressOf(slab + 8 * line * Slab::kPitch + Slab::placeOf(threadIdx.x % 8, unit))) \
               : "memory")
    if constexpr (Slab::kIsAlongDepth) {
      WD_DETAIL_LOAD("", side, depth);
    } else {
      WD_DETAIL_LOAD(".trans", depth, side);
    }
#undef WD_DETAIL_LOAD
    return m;
  }

  static __device__ uint2 halfOf(uint4 columns, int j) {
    return j % 2 ? uint2{columns.z, columns.w} : uint2{columns.x, columns.y};
  }

  // The tensor cores round their sums towards zero, which would add up over the depth. So each step starts
  // from zero, and an ordinary addition takes it in.
  __device__ void addSplit(const Fragments& from) {
    SplitFloats a[kRows / 16];
#pragma unroll
    for (int i = 0; i < kRows / 16; ++i) a[i] = SplitFloats(from.a[i]);
#pragma unroll
    for (int j = 0; j < kColumns / 8; ++j) {
      const SplitFloats b(from.b[j / 2]);
      float step[kRows / 16][4] = {};
#pragma unroll
      for (int part = 0; part < 3; ++part) {
#pragma unroll
        for (int i = 0; i < kRows / 16; ++i)
          multiplyAdd<T>(step[i], part == 0 ? a[i].low : a[i].high, halfOf(part == 1 ? b.low : b.high, j));
      }
#pragma unroll
      for (int i = 0; i < kRows / 16; ++i) {
#pragma unroll
        for (int c = 0; c < 4; ++c) sums_[i][j][c] += step[i][c];
      }
    }
  }

  // With each bit as 1 or -1, a sum of products is the number of bits less twice those that differ.
  __device__ void addSigns(const Fragments& from) {
#pragma unroll 1
    for (int bit = 0; bit < 8; ++bit) {
      const auto signsOf = [&](uint4 bytes) {
        const auto ofWord = [&](uint32_t word) { return (word >> bit & 0x01010101) * 0xfe + 0x01010101; };
        return uint4{ofWord(bytes.x), ofWord(bytes.y), ofWord(bytes.z), ofWord(bytes.w)};
      };
      Fragments signs;
#pragma unroll
      for (int i = 0; i < kRows / 16; ++i) signs.a[i] = signsOf(from.a[i]);
#pragma unroll
      for (int j = 0; j < kColumns / 16; ++j) signs.b[j] = signsOf(from.b[j]);
      addWhole<int8_t>(signs);
    }
    bits_ += 256;
  }

  __device__ TileSum<T> resultOf(TileSum<T> sum) const {
    if constexpr (kComparesSigns) {
      return (bits_ - static_cast<uint32_t>(sum)) / 2;
    } else {
      return sum;
    }
  }

  template <typename Element = T>
  __device__ void addWhole(const Fragments& from) {
#pragma unroll
    for (int j = 0; j < kColumns / 8; ++j) {
#pragma unroll
      for (int turn = 0; turn < kRows / 16; ++turn) {
        // Going back and forth lets each instruction reuse a register of the last.
        const int i = j % 2 ? kRows / 16 - 1 - turn : turn;
        multiplyAdd<Element>(sums_[i][j], from.a[i], halfOf(from.b[j / 2], j));
      }
    }
  }

  uint32_t firstRow_, firstColumn_, bits_ = 0;
  TileSum<T> sums_[kRows / 16][kColumns / 8][4] = {};
};

}  // namespace wd::detail
