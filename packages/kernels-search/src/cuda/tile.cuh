// A block scores a tile of rows against a few queries, a slab of their columns at a time, from shared memory.
#pragma once

#include <warpdock/launch.hpp>

constexpr int kScanThreads = 128, kWarpRows = 64, kTileRows = kScanThreads / wd::kWarp * kWarpRows;
// A slab is this many units of 16 bytes from each row.
constexpr int kUnits = 8, kSlabBytes = 16 * kUnits;

// sm_80 brought asynchronous copies, the tensor instructions used here, and room for a second slab.
#if __CUDA_ARCH__ >= 800
constexpr bool kIsAmpere = true;
#else
constexpr bool kIsAmpere = false;
#endif

// Each of eight rows keeps a unit in other banks.
inline __device__ int placeOf(int row, int unit) { return row * kUnits + (unit ^ row % kUnits); }

inline __device__ uint32_t sharedAddress(const void* pointer) { return __cvta_generic_to_shared(pointer); }

template <typename T>
struct Widened {
  static constexpr int kCount = 16 / sizeof(T);

  Widened() = default;
  __device__ explicit Widened(uint4 unit) {
    T elements[kCount];
    memcpy(elements, &unit, sizeof unit);
#pragma unroll
    for (int i = 0; i < kCount; ++i) values[i] = wd::widen(elements[i]);
  }

  float values[kCount];
};

// Up to 16 bytes, and zeros after them. The address and the count are multiples of kAlignment.
template <int kAlignment>
__device__ uint4 loadUnit(const char* from, int bytes) {
  if constexpr (kAlignment == 16) {
    return bytes > 0 ? *reinterpret_cast<const uint4*>(from) : uint4{};
  } else {
    using Piece = std::conditional_t<kAlignment == 4, uint32_t, uint16_t>;
    Piece pieces[16 / kAlignment];
#pragma unroll
    for (int i = 0; i < 16 / kAlignment; ++i)
      pieces[i] = i * kAlignment < bytes ? reinterpret_cast<const Piece*>(from)[i] : 0;
    uint4 unit;
    memcpy(&unit, pieces, sizeof unit);
    return unit;
  }
}

template <int kAlignment>
__device__ void copyUnit(uint4* to, const char* from, int bytes) {
  if constexpr (kIsAmpere && kAlignment == 16) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(sharedAddress(to)), "l"(from),
                 "r"(bytes)
                 : "memory");
  } else if constexpr (kIsAmpere && kAlignment == 4) {
#pragma unroll
    for (int at = 0; at < 16; at += 4) {
      asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(sharedAddress(to) + at),
                   "l"(from + (at < bytes ? at : 0)), "r"(at < bytes ? 4 : 0)
                   : "memory");
    }
  } else {
    *to = loadUnit<kAlignment>(from, bytes);
  }
}

inline __device__ void awaitSlab() {
  if constexpr (kIsAmpere) asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
}

// Consecutive rows in global memory.
struct Strip {
  // Rows past `count` are left as they are: nothing reads their scores.
  __device__ void startCopy(uint4* slab, int64_t offset) const {
    const auto misalignment = reinterpret_cast<uintptr_t>(first) | rowBytes;
    if (misalignment % 16 == 0) return copyAs<16>(slab, offset);
    if (misalignment % 4 == 0) return copyAs<4>(slab, offset);
    copyAs<2>(slab, offset);
  }

  template <int kAlignment>
  __device__ void copyAs(uint4* slab, int64_t offset) const {
    constexpr int kStep = kScanThreads / kUnits;
    const int unit = threadIdx.x % kUnits, firstRow = threadIdx.x / kUnits;
    const int64_t column = offset + 16 * unit;
    const int bytes = std::clamp<int64_t>(rowBytes - column, 0, 16);
    const char* from = static_cast<const char*>(first) + firstRow * rowBytes + (bytes > 0 ? column : 0);
    uint4* to = slab + placeOf(firstRow, unit);
#pragma unroll 4
    for (int row = firstRow; row < count; row += kStep, from += kStep * rowBytes, to += kStep * kUnits)
      copyUnit<kAlignment>(to, from, bytes);
  }

  const void* first;
  int count;
  int64_t rowBytes;
};
