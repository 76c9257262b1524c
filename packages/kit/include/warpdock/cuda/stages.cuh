// A ring of stages in shared memory, which the copy engine of sm_90 (TMA) fills and warpgroups read. The
// blocks of a cluster can share lines: each fetches some of them, for all.
#pragma once

#include <warpdock/factor.hpp>
#include <warpdock/launch.hpp>

namespace wd::detail {

constexpr int kLineBytes = 128;

// Describes `count` factors that are `stride` apart to the copy engine, which then fetches `lines` lines at a
// time. It shuffles each line as the tensor cores want, and writes zeros for what lies beyond the factor.
template <typename T>
CUtensorMap tensorMapOf(const Factor<T>& factor, uint32_t lines, uint64_t count = 1, uint64_t stride = 0) {
  // Core has loaded the driver before any kernel runs.
  static const auto encode = reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "cuTensorMapEncodeTiled"));
  const bool isAlongDepth = factor.along == Along::depth;
  const cuuint64_t lengths[] = {(isAlongDepth ? factor.depth : factor.side) * sizeof(T),
                                static_cast<cuuint64_t>(isAlongDepth ? factor.side : factor.depth), count},
                   strides[] = {factor.pitch * sizeof(T), (count > 1 ? stride : factor.pitch) * sizeof(T)};
  const cuuint32_t slab[] = {kLineBytes, lines, 1}, steps[] = {1, 1, 1};
  CUtensorMap map;
  check(static_cast<cudaError_t>(encode(&map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 3, const_cast<T*>(factor.data),
                                        lengths, strides, slab, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                        CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                                        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
  return map;
}

// Slabs are numbered through all of a block's tiles, and take the stages in turn.
template <int kLines, int kBlocks = 1>
class Stages {
 public:
  // A stage that is waiting for its lines.
  struct Filling {
    template <bool kToWholeCluster = false>
    __device__ void copy(int toLine, const CUtensorMap& map, int byte, int line, int factor = 0) const {
#define WD_DETAIL_COPY(form, blocks)                                                                         \
  asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes" form            \
               " [%0], [%1, {%2, %3, %4}], [%5]" blocks ";" ::"r"(stage + toLine * kLineBytes),              \
               "l"(&map), "r"(byte), "r"(line), "r"(factor), "r"(barrier), "h"(uint16_t{(1 << kBlocks) - 1}) \
               : "memory")
      if constexpr (kToWholeCluster && kBlocks > 1) {
        WD_DETAIL_COPY(".multicast::cluster", ", %6");
      } else {
        WD_DETAIL_COPY("", "");
      }
#undef WD_DETAIL_COPY
    }

    uint32_t stage, barrier;
  };

  // For the whole cluster.
  __device__ void initialise(int readingWarps) {
    if (threadIdx.x < kCount) {
      asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(addressOf(&filled_[threadIdx.x])));
      asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(addressOf(&released_[threadIdx.x])),
                   "r"(readingWarps * kBlocks));
      asm volatile("fence.mbarrier_init.release.cluster;\nfence.proxy.async.shared::cta;" ::: "memory");
    }
    syncCluster();
  }

  // A block must not end while the other may still write to it.
  static __device__ void syncCluster() {
    if constexpr (kBlocks == 1) {
      __syncthreads();
    } else {
      asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
    }
  }

  // For one thread of each block. It waits until the slab's stage is free.
  __device__ Filling fill(uint32_t slab, int lines = kLines) {
    // In the first round this asks for the phase before a barrier's first, which counts as complete.
    awaitPhase(released_[slab % kCount], slab / kCount + 1);
    const uint32_t barrier = addressOf(&filled_[slab % kCount]), stage = addressOf(units_[slab % kCount]);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                 "r"(lines * kLineBytes)
                 : "memory");
    return {stage, barrier};
  }

  __device__ const uint4* await(uint32_t slab) {
    awaitPhase(filled_[slab % kCount], slab / kCount);
    return units_[slab % kCount];
  }

  // For a whole warp that has read the slab. It tells each block of the cluster.
  __device__ void release(uint32_t slab) {
    __syncwarp();
    const uint32_t block = threadIdx.x % kWarp, barrier = addressOf(&released_[slab % kCount]);
    if (block >= kBlocks) return;
    if constexpr (kBlocks == 1) {
      asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
    } else {
      asm volatile(
          "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;\n"
          "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
          "r"(block)
          : "memory");
    }
  }

 private:
  static constexpr int kCount = 4, kStageBytes = kLines * kLineBytes;

  static __device__ uint32_t addressOf(const void* pointer) { return __cvta_generic_to_shared(pointer); }

  // A barrier remembers only whether its phase is odd.
  static __device__ void awaitPhase(uint64_t& barrier, uint32_t phase) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(addressOf(&barrier)),
        "r"(phase % 2)
        : "memory");
  }

  alignas(1024) uint4 units_[kCount][kStageBytes / 16];
  uint64_t filled_[kCount], released_[kCount];
};

}  // namespace wd::detail
