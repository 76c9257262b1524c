// A warp's part of a tile, on the tensor cores. They multiply 16-bit floats exactly and add in float32.
#pragma once

#include <warpdock/cuda/slab.cuh>

namespace wd::detail {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
template <typename T>
constexpr bool kHasTensorCores = std::is_same_v<T, float16>;
#else
template <typename T>
constexpr bool kHasTensorCores = sizeof(T) == 2;
#endif

template <typename SlabA, typename SlabB, int kRows, int kColumns>
class TensorSums {
 public:
  static constexpr int kSteps = SlabA::kDepthElements / 16;

  // The registers of one step of 16 along the depth.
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
#pragma unroll
    for (int j = 0; j < kColumns / 8; ++j) {
      const uint4 b = from.b[j / 2];
#pragma unroll
      for (int turn = 0; turn < kRows / 16; ++turn) {
        // Going back and forth lets each instruction reuse a register of the last.
        const int i = j % 2 ? kRows / 16 - 1 - turn : turn;
        multiply(sums_[i][j], from.a[i], j % 2 ? b.z : b.x, j % 2 ? b.w : b.y);
      }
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
        for (int c = 0; c < 4; ++c) use(row + 16 * i + c / 2 * 8, column + 8 * j + c % 2, sums_[i][j][c]);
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

  static __device__ void multiply(float (&c)[4], uint4 a, uint32_t b0, uint32_t b1) {
#if __CUDA_ARCH__ >= 800
#define WD_DETAIL_MULTIPLY(types)                                                     \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." types                         \
               ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                       \
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1))
    if constexpr (std::is_same_v<typename SlabA::Element, float16>) {
      WD_DETAIL_MULTIPLY("f16.f16");
    } else {
      WD_DETAIL_MULTIPLY("bf16.bf16");
    }
#undef WD_DETAIL_MULTIPLY
#else
    for (const uint3 half : {uint3{a.x, a.y, b0}, uint3{a.z, a.w, b1}}) {
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, "
          "%3};"
          : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
          : "r"(half.x), "r"(half.y), "r"(half.z));
    }
#endif
  }

  uint32_t firstRow_, firstColumn_;
  float sums_[kRows / 16][kColumns / 8][4] = {};
};

}  // namespace wd::detail
