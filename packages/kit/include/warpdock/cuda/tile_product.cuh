// A block multiplies a tile while the copies of its next few slabs are under way.
#pragma once

#include <warpdock/cuda/scalar_sums.cuh>
#include <warpdock/cuda/tensor_sums.cuh>

namespace wd {

// A tile, each warp's part of it, and the bytes of the depth that a slab has. A factor must be aligned to 16
// bytes, or with kMayBeUnaligned to 4. Whatever follows its depth within that many bytes must be zeros.
template <int kTileRows, int kTileColumns, int kRowsOfWarp, int kColumnsOfWarp, int kBytesOfSlab,
          bool kUnaligned>
struct TileShape {
  static constexpr int kRows = kTileRows, kColumns = kTileColumns, kWarpRows = kRowsOfWarp,
                       kWarpColumns = kColumnsOfWarp;
  static constexpr int kSlabBytes = kBytesOfSlab,
                       kThreads = kRows / kWarpRows * kColumns / kWarpColumns * kWarp;
  static constexpr bool kMayBeUnaligned = kUnaligned;
};

template <typename T, typename Shape, Along kAlongA, Along kAlongB>
class TileProduct {
  static constexpr int kDepth = Shape::kSlabBytes / sizeof(T);
  using SlabA = detail::Slab<T, Shape::kRows, kDepth, kAlongA>;
  using SlabB = detail::Slab<T, Shape::kColumns, kDepth, kAlongB>;
  static constexpr int kStageUnits = SlabA::kUnits + SlabB::kUnits;

 public:
  // Shared memory holds from 2 to 4 stages, each with a slab of both factors.
  static constexpr int kStageBytes = 16 * kStageUnits, kLeastStages = 2, kMostStages = 4;

  // The first row of this warp's part.
  static __device__ int firstRow() {
    return threadIdx.x / kWarp % (Shape::kRows / Shape::kWarpRows) * Shape::kWarpRows;
  }

  // For the whole block. The tile begins where the factors do, and their depth is below 2^31. Afterwards the
  // memory is free for other use.
  __device__ void add(const Factor<T>& a, const Factor<T>& b, uint4* memory, int stages) {
    detail::SlabLoader<SlabA, Shape::kThreads, Shape::kMayBeUnaligned> loaderA(a);
    detail::SlabLoader<SlabB, Shape::kThreads, Shape::kMayBeUnaligned> loaderB(b);
    const uint4* const end = memory + stages * kStageUnits;
    uint4 *written = memory, *read = memory;
    const auto after = [&](uint4* stage) {
      return stage + kStageUnits == end ? memory : stage + kStageUnits;
    };
    // Past the depth it copies zeros, which keeps the count of pending groups the same throughout.
    const auto copy = [&](int part, int parts) {
      loaderA.copy(written, part, parts);
      loaderB.copy(written + SlabA::kUnits, part, parts);
      if (part + 1 < parts) return;
      detail::endGroupOfCopies();
      loaderA.advance();
      loaderB.advance();
      written = after(written);
    };
#pragma unroll 1
    for (int stage = 1; stage < stages; ++stage) copy(0, 1);
    const int slabs = divideUp(a.depth, kDepth);
    if constexpr (detail::kHasTensorCores<T>) {
      // A step's registers are loaded during the step before, across the barrier too, so the tensor cores
      // never wait.
      constexpr int kSteps = Sums::kSteps;
      typename Sums::Fragments fragments[2];
      detail::awaitCopies(stages - 2);
      sums_.load(fragments[0], read, read + SlabA::kUnits, 0);
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab) {
#pragma unroll
        for (int step = 0; step < kSteps; ++step) {
          if (step == kSteps - 1) {
            detail::awaitCopies(stages - 2);
            read = after(read);
          }
          sums_.load(fragments[(step + 1) % 2], read, read + SlabA::kUnits, (step + 1) % kSteps);
          if (step < kSteps - 1) copy(step, kSteps - 1);
          sums_.add(fragments[step % 2]);
        }
      }
    } else {
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab, read = after(read)) {
        detail::awaitCopies(stages - 2);
        copy(0, 1);
        sums_.addSlabs(read, read + SlabA::kUnits);
      }
    }
    detail::awaitCopies(0);
  }

  // Calls use(row, column, sum) for the sums that this thread holds, which may lie beyond the factors' sides.
  template <typename Use>
  __device__ void visit(Use use) const {
    sums_.visit(use);
  }

 private:
  using Sums = std::conditional_t<detail::kHasTensorCores<T>,
                                  detail::TensorSums<SlabA, SlabB, Shape::kWarpRows, Shape::kWarpColumns>,
                                  detail::ScalarSums<SlabA, SlabB, Shape::kWarpRows, Shape::kWarpColumns>>;

  Sums sums_{firstRow(),
             static_cast<int>(threadIdx.x) / kWarp / (Shape::kRows / Shape::kWarpRows) * Shape::kWarpColumns};
};

}  // namespace wd
