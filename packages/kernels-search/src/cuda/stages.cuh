// A ring of stages in shared memory, which the copy engine of sm_90 (TMA) fills and warpgroups read. The two
// blocks of a cluster can share their queries: each fetches half of them, for both.
#pragma once

#include <warpdock/tile_product.hpp>

constexpr int kLineBytes = wd::WarpgroupShape::kSlabBytes, kTileLines = wd::WarpgroupShape::kRows;

// Describes a factor to the copy engine, which then fetches a slab of `lines` lines at a time. It shuffles
// each line as the tensor cores want, and writes zeros for what lies beyond the factor.
template <typename T>
CUtensorMap tensorMapOf(const wd::Factor<T>& factor, uint32_t lines) {
  // Core has loaded the driver before any kernel runs.
  static const auto encode = reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "cuTensorMapEncodeTiled"));
  const cuuint64_t lengths[] = {factor.depth * sizeof(T), static_cast<cuuint64_t>(factor.side)},
                   pitch = factor.pitch * sizeof(T);
  const cuuint32_t slab[] = {kLineBytes, lines}, steps[] = {1, 1};
  CUtensorMap map;
  wd::check(static_cast<cudaError_t>(
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, const_cast<T*>(factor.data), lengths, &pitch, slab,
             steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
  return map;
}

// Slabs are numbered through all of a block's tiles, and take the stages in turn.
template <int kBlocks>
class Stages {
 public:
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

  // For one thread of each block. It waits until the slab's stage is free, and starts the copies.
  __device__ void fetch(uint32_t slab, const CUtensorMap& rows, const CUtensorMap& queries, int firstRow,
                        int firstQuery, int firstByte) {
    // In the first round this asks for the phase before a barrier's first, which counts as complete.
    awaitPhase(released_[slab % kCount], slab / kCount + 1);
    const uint32_t barrier = addressOf(&filled_[slab % kCount]), stage = addressOf(units_[slab % kCount]);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "n"(kStageBytes)
                 : "memory");
    copy<false>(stage, rows, firstByte, firstRow, barrier);
    const int ownLine = blockIdx.x % kBlocks * (kTileLines / kBlocks);
    copy<kBlocks == 2>(stage + (kTileLines + ownLine) * kLineBytes, queries, firstByte, firstQuery + ownLine,
                       barrier);
  }

  __device__ const uint4* await(uint32_t slab) {
    awaitPhase(filled_[slab % kCount], slab / kCount);
    return units_[slab % kCount];
  }

  // For a whole warp that has read the slab. It tells each block of the cluster.
  __device__ void release(uint32_t slab) {
    __syncwarp();
    const uint32_t block = threadIdx.x % wd::kWarp, barrier = addressOf(&released_[slab % kCount]);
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
  static constexpr int kCount = 4, kStageBytes = 2 * kTileLines * kLineBytes;

  static __device__ uint32_t addressOf(const void* pointer) { return __cvta_generic_to_shared(pointer); }

  // A barrier remembers only whether its phase is odd.
  static __device__ void awaitPhase(uint64_t& barrier, uint32_t phase) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(addressOf(&barrier)),
        "r"(phase % 2)
        : "memory");
  }

  template <bool kToBothBlocks>
  static __device__ void copy(uint32_t to, const CUtensorMap& map, int byte, int line, uint32_t barrier) {
#define COPY(form, blocks)                                                                        \
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes" form \
               " [%0], [%1, {%2, %3}], [%4]" blocks ";" ::"r"(to),                                \
               "l"(&map), "r"(byte), "r"(line), "r"(barrier), "h"(uint16_t{0b11})                 \
               : "memory")
    if constexpr (kToBothBlocks) {
      COPY(".multicast::cluster", ", %5");
    } else {
      COPY("", "");
    }
#undef COPY
  }

  alignas(1024) uint4 units_[kCount][kStageBytes / 16];
  uint64_t filled_[kCount], released_[kCount];
};
